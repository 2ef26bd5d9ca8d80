; flags: --spirv-ext=+SPV_KHR_float_controls --spirv-max-version=1.3
; check: OpCapability DenormPreserve
; check: OpExtension "SPV_KHR_float_controls"
; check: OpExecutionMode %k DenormPreserve 32
; check: OpExecutionMode %k RoundingModeRTZ 64
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1}
!0 = !{ptr @k, i32 4459, i32 32}
!1 = !{ptr @k, i32 4463, i32 64}
