; Drivers fuse under `Fast` in spite of `ContractionOff`. Fused, this would give 2^-24.
; flags: --spirv-fp-contract=off
; check-not: |Fast
; arg: 0x3f800800
; arg: 0xbf801000
; expect: 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %rounded) {
  %product = fmul reassoc nnan ninf nsz arcp afn float %x, %x
  %sum = fadd reassoc nnan ninf nsz arcp afn float %product, %rounded
  store float %sum, ptr addrspace(1) %out
  ret void
}
