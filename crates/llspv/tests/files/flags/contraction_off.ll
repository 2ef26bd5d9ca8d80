; flags: --spirv-fp-contract=off
; check: ContractionOff
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %square = fmul contract float %x, %x
  %sum = fadd contract float %square, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}
