; An extension's instructions, with a row and without, and by an alias of the grammar's.
; flags: --spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_integer_dot_product,+SPV_EXT_shader_atomic_float_add
; check: OpCapability SubgroupShuffleINTEL
; check: OpSDot [..] PackedVectorFormat4x8Bit
; global: 2
; local: 2
; expect: 11 10 -2 f32 3
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i32 @__spirv_BuiltInSubgroupLocalInvocationId()
  %own = add i32 %id, 10
  %other = call spir_func i32 @__spirv_SubgroupShuffleXorINTEL(i32 %own, i32 1)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %other, ptr addrspace(1) %place
  %dot = call spir_func i32 @_Z20__spirv_SDotKHR_Rintiii(i32 511, i32 261, i32 0)
  %sum = add i32 %dot, 2
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %sum, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  call spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1) %out3, i32 1, i32 0, float 1.5)
  ret void
}

declare spir_func i32 @__spirv_BuiltInSubgroupLocalInvocationId()
declare spir_func i32 @__spirv_SubgroupShuffleXorINTEL(i32, i32)
declare spir_func i32 @_Z20__spirv_SDotKHR_Rintiii(i32, i32, i32)
declare spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, float)
