; error: a call through a function pointer is not supported
target triple = "spir64-unknown-unknown"

define spir_func void @f(ptr %callee) {
  call spir_func void %callee()
  ret void
}
