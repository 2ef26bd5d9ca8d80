; flags: --target-env opencl3.0
; error: does not allow a kernel to take a pointer to private memory (parameter 0)
target triple = "spir64"

define spir_kernel void @k(ptr %p) {
  store i32 0, ptr %p
  ret void
}
