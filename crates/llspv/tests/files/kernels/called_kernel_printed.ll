; LLVM refuses a call of a kernel, so printed IR calls an ordinary function. The caller copies the struct.
; flags: --emit=llvm
; check: define spir_kernel void @callee(
; check: call spir_func void @callee.inner(
; check: define spir_kernel void @k(
; check: call void @llvm.memcpy
; check: call spir_func void @callee.inner(
; check: define internal spir_func void @callee.inner(
target triple = "spir64"

define spir_kernel void @callee(ptr byval({ i32 }) %box) {
  store i32 1, ptr %box
  ret void
}

define spir_kernel void @k(ptr byval({ i32 }) %box) {
  call spir_kernel void @callee(ptr byval({ i32 }) %box)
  ret void
}
