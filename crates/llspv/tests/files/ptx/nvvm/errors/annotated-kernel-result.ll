; error: a kernel must return `void`, and cannot be variadic
target triple = "nvptx64-nvidia-cuda"

define i32 @k() {
  ret i32 1
}

!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1}
