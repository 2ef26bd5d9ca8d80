; Vectors of odd widths are widened even where the extension is allowed.
; flags: --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; check-not: OpExtension
; init: 0x12345678 -1
; expect: 0x345678 0xffffff
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %words = load <2 x i32>, ptr addrspace(1) %out
  %odd = trunc <2 x i32> %words to <2 x i24>
  %wide = zext <2 x i24> %odd to <2 x i32>
  store <2 x i32> %wide, ptr addrspace(1) %out
  ret void
}
