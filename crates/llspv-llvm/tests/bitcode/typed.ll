source_filename = "typed"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128"
target triple = "spir64"

%node = type { %node addrspace(1)*, i32 }
%opencl.image2d_ro_t = type opaque
%opencl.event_t = type opaque
%spirv.Pipe._1 = type opaque

@table = internal addrspace(2) constant [3 x i16] [i16 1, i16 -2, i16 3], section "tables", align 2
@last = addrspace(1) global i16 addrspace(2)* getelementptr inbounds ([3 x i16], [3 x i16] addrspace(2)* @table, i64 0, i64 2)
@bytes = addrspace(1) global i8 addrspace(2)* bitcast ([3 x i16] addrspace(2)* @table to i8 addrspace(2)*)
@sum = global i64 mul (i64 ptrtoint (i64* @sum to i64), i64 3)
@half = global i64 lshr exact (i64 ptrtoint (i64* @sum to i64), i64 1)
@choice = global i32 select (i1 icmp ult (i64 ptrtoint (i64* @sum to i64), i64 99), i32 1, i32 2)
@real = global float fadd (float uitofp (i64 ptrtoint (i64* @sum to i64) to float), float 1.0)
@lanes = global <2 x i64> <i64 ptrtoint (i64* @sum to i64), i64 undef>
@wide = global { i100, fp128, x86_fp80, half } { i100 -5, fp128 0xL00000000000000004000900000000000, x86_fp80 0xK4000C000000000000001, half 0xH3C00 }
@second = alias i64, i64* @sum

define spir_kernel void @walk(%node addrspace(1)* %list, i32** %indirect, %opencl.image2d_ro_t addrspace(1)* %image, %spirv.Pipe._1 addrspace(1)* %pipe, %opencl.event_t** %events) {
entry:
  %copy = alloca %node, align 8
  %raw = bitcast %node* %copy to i8*
  call void @llvm.lifetime.start.p0i8(i64 16, i8* %raw)
  call void @llvm.memset.p0i8.i32(i8* %raw, i8 0, i32 16, i32 8, i1 false)
  store %opencl.event_t* null, %opencl.event_t** %events, align 8
  %generic = addrspacecast %opencl.image2d_ro_t addrspace(1)* %image to %opencl.image2d_ro_t addrspace(4)*
  %link = getelementptr inbounds %node, %node addrspace(1)* %list, i64 0, i32 0
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %link, align 8
  call void @take(%node* byval(%node) align 8 %copy)
  ret void
}

; Each block uses what a later one defines.
define i64 @backwards(i64* %cell, i32 %x) {
entry:
  br label %first
second:
  %old = atomicrmw add i64* %cell, i64 %wide syncscope("workgroup") acq_rel
  %older = atomicrmw xchg i64* %cell, i64 %old monotonic
  %pair = cmpxchg weak volatile i64* %cell, i64 %wide, i64 %older seq_cst acquire
  %seen = extractvalue { i64, i1 } %pair, 0
  ret i64 %seen
first:
  %zeros = call i32 @llvm.ctlz.i32(i32 %x)
  %wide = zext i32 %zeros to i64
  br label %second
}

declare void @take(%node* byval(%node) align 8)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i32, i1)
declare i32 @llvm.ctlz.i32(i32)
