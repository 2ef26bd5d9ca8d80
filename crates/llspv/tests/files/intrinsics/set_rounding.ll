; A change of the rounding mode has no result, and must not be dropped for that.
; error: `llvm.set.rounding` is supported only for rounding to nearest
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  call void @llvm.set.rounding(i32 2)
  ret void
}
