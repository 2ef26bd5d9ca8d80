; flags: --spirv-ext=+all
; check: OpExtension "SPV_INTEL_fp_fast_math_mode"
; check: OpDecorate %product FPFastMathMode AllowContract
; check: OpDecorate %sum FPFastMathMode NSZ|AllowReassoc
; check-not: FloatControls2
; init: 3.0
; expect: 12.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load float, ptr addrspace(1) %out
  %product = fmul contract float %x, %x
  %sum = fadd reassoc nsz float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}
