; flags: --spirv-max-version=1.0
; error: needs SPIR-V 1.1
; error: --spirv-max-version=1.1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() !intel_reqd_sub_group_size !0 {
  ret void
}

!0 = !{i32 8}
