; error: a kernel must return `void`, and cannot be variadic
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i32 %count, ...) {
  ret void
}
