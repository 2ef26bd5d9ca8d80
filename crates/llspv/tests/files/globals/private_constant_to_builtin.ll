; A builtin that takes a private pointer gets a copy of a constant in address space 0.
; build: -cl-std=CL2.0
; arg: i64 1
; expect: 20 30
target triple = "spir64"

@table = private constant [3 x i32] [i32 10, i32 20, i32 30], align 4

declare spir_func <2 x i32> @_Z6vload2mPKi(i64, ptr)

define spir_kernel void @k(ptr addrspace(1) %out, i64 %index) {
  %first = getelementptr i32, ptr @table, i64 %index
  %pair = call spir_func <2 x i32> @_Z6vload2mPKi(i64 0, ptr %first)
  store <2 x i32> %pair, ptr addrspace(1) %out
  ret void
}
