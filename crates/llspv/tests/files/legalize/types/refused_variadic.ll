; The callee would see the spare bits.
; error: `printf` cannot be used with type `i24`
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@format = internal addrspace(2) constant [3 x i8] c"%d\00"
declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_kernel void @k(ptr addrspace(1) %out) {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i24 1)
  ret void
}
