; flags: --spirv-fp-contract=fast
; check-not: ContractionOff
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}
