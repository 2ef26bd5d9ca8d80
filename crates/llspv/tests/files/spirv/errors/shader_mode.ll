; error: ExecutionMode OriginUpperLeft cannot be used in this kernel module
target triple = "spir64"

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 7}
