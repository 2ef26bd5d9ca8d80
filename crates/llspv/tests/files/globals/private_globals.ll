; Globals in address space 0 that are only indexed move to constant or global memory.
; check-not: Generic
; check: UniformConstant
; arg: 2
; expect: 30 6 10 20
; kernel: k
; expect: 30 7
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@table = private constant [3 x i32] [i32 10, i32 20, i32 30]
@counter = internal global { i32, i32 } { i32 0, i32 5 }

declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %index) {
  %entry = getelementptr [3 x i32], ptr @table, i32 0, i32 %index
  %a = load i32, ptr %entry
  %old = load i32, ptr getelementptr (i8, ptr @counter, i64 4)
  %b = add i32 %old, 1
  store i32 %b, ptr getelementptr (i8, ptr @counter, i64 4)
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 2
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %rest, ptr align 4 @table, i64 8, i1 false)
  ret void
}
