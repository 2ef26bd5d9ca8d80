; A call with another type than its callee's is made with the callee's.
; expect: 8 0x40000001
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define internal spir_func i32 @next(i32 %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = call spir_func i32 (...) @next(i32 7, i64 9)
  %b = call spir_func float @next(float 2.0)
  call spir_func void @next(i32 0)
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store float %b, ptr addrspace(1) %out1
  ret void
}
