; error: Vulkan has no array of a computed length
target triple = "spir64"

define spir_kernel void @k(i32 %count) {
  %array = alloca i32, i32 %count
  store volatile i32 7, ptr %array
  ret void
}
