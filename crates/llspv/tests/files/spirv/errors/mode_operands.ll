; error: `!spirv.ExecutionMode` is malformed: ExecutionMode LocalSize takes 3 operands
target triple = "spir64"

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 17, i32 1}
