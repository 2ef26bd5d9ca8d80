; case: with
; flags: --spirv-ext=+SPV_KHR_bfloat16
; check: OpCapability BFloat16DotProductKHR
; check: OpDot
; case: without
; error: `--spirv-ext=+SPV_KHR_bfloat16`
target triple = "spir64-unknown-unknown"

declare spir_func bfloat @_Z3dotDv2_DF16bS_(<2 x bfloat>, <2 x bfloat>)

define spir_func bfloat @square(<2 x bfloat> %x) {
  %dot = call spir_func bfloat @_Z3dotDv2_DF16bS_(<2 x bfloat> %x, <2 x bfloat> %x)
  ret bfloat %dot
}
