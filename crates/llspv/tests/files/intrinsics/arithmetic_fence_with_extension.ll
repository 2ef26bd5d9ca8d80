; With the extension a fence is an instruction, unless SPIR-V lacks its type.
; flags: --spirv-ext=+SPV_EXT_arithmetic_fence
; check-count: 1 OpArithmeticFenceEXT
; check-count: 5 OpBitwiseXor
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %wide, float %x) {
  %one = call float @llvm.arithmetic.fence.f32(float %x)
  store float %one, ptr addrspace(1) %out
  %five = load <5 x float>, ptr addrspace(1) %wide
  %kept = call <5 x float> @llvm.arithmetic.fence.v5f32(<5 x float> %five)
  store <5 x float> %kept, ptr addrspace(1) %wide
  ret void
}
