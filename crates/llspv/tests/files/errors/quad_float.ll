; error: fp128
target triple = "spir64-unknown-unknown"

define spir_func fp128 @f(fp128 %x) {
  %y = fadd fp128 %x, %x
  ret fp128 %y
}
