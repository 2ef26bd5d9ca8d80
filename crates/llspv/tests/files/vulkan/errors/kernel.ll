; flags: --target-env vulkan1.3
; error: an OpenCL kernel cannot be compiled for Vulkan
target triple = "spir64"

define spir_kernel void @k() {
  ret void
}
