; Copies between all address spaces. SPIR-V forbids a constant size of zero, but not a computed one.
; check-count: 5 OpCopyMemorySized
; check: Volatile
; arg: 0
; expect: 1 2 3 0 2 3 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@table = internal addrspace(2) constant [3 x i32] [i32 1, i32 2, i32 3]
@shared = internal addrspace(3) global [3 x i32] undef

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
declare void @llvm.memcpy.inline.p3.p0.i32(ptr addrspace(3), ptr, i32, i1)
declare void @llvm.memcpy.p1.p3.i24(ptr addrspace(1), ptr addrspace(3), i24, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memcpy.p1.p0.i32(ptr addrspace(1), ptr, i32, i1)
declare void @llvm.memmove.p1.p2.i64(ptr addrspace(1), ptr addrspace(2), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
  %own = alloca [3 x i32]
  call void @llvm.memcpy.p0.p2.i64(ptr align 4 %own, ptr addrspace(2) align 4 @table, i64 12, i1 false)
  call void @llvm.memcpy.inline.p3.p0.i32(ptr addrspace(3) @shared, ptr %own, i32 12, i1 true)
  %twelve = add i32 %zero, 12
  %length = trunc i32 %twelve to i24
  call void @llvm.memcpy.p1.p3.i24(ptr addrspace(1) %out, ptr addrspace(3) @shared, i24 %length, i1 false)
  %a = getelementptr i32, ptr addrspace(1) %out, i64 3
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %a, ptr %own, i64 0, i1 false)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %a, ptr %own, i32 %zero, i1 false)
  %b = getelementptr i32, ptr addrspace(1) %out, i64 4
  call void @llvm.memmove.p1.p2.i64(ptr addrspace(1) %b, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4), i64 8, i1 false)
  ret void
}
