; error: `log` is variadic
target triple = "spir64-unknown-unknown"

declare spir_func void @log(i32, ...)

define spir_kernel void @k() {
  call spir_func void (i32, ...) @log(i32 1, i32 2)
  ret void
}
