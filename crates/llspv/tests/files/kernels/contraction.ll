; A product and a sum that must each be rounded, even in two functions, turn contraction off.
; Fused, the result would be 2^-24.
; check: OpExecutionMode %k ContractionOff
; check-count: 1 ContractionOff
; arg: f32 0x3f800800
; expect: 0.0
target triple = "spir64-unknown-unknown"

define internal spir_func float @square(float %x) {
  %y = fmul float %x, %x
  ret float %y
}

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %y = call spir_func float @square(float %x)
  %z = fsub float %y, 1.00048828125
  store float %z, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @relaxed(ptr addrspace(1) %out, float %x) {
  %y = fmul contract float %x, %x
  %z = fadd contract float %y, %x
  store float %z, ptr addrspace(1) %out
  ret void
}
