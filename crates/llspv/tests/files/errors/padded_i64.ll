; error: a data layout that pads `i64` is not supported
target datalayout = "e-i64:128"
target triple = "spir64"

define spir_kernel void @k(i128 %wide) {
  ret void
}
