; A handle becomes an image, and the sign of a texel comes from the template's result.
; flags: --spirv-ext=+SPV_INTEL_bindless_images --spirv-max-version=1.4
; check: %image = OpConvertHandleToImageINTEL [..] %handle
; check: OpImageRead %v4uint %image %at ZeroExtend
; check: %sampled = OpConvertHandleToSampledImageINTEL [..] %handle
; check: OpImageSampleExplicitLod %v4uint %sampled %at Lod|SignExtend
; check: OpConvertHandleToSamplerINTEL
target triple = "spir64"

declare spir_func target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @_Z33__spirv_ConvertHandleToImageINTELI14ocl_image2d_romET_T0_(i64)
declare spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_ConvertHandleToSampledImageINTEL(i64)
declare spir_func target("spirv.Sampler") @__spirv_ConvertHandleToSamplerINTEL(i64)
declare spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image2d_roDv2_iET_T0_T1_(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)
declare spir_func <4 x i32> @_Z30__spirv_ImageSampleExplicitLodI7sampledDv4_iDv2_iET0_T_T1_if(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>, i32, float)

define spir_kernel void @k(ptr addrspace(1) %out, i64 %handle, <2 x i32> %at) {
  %image = call spir_func target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @_Z33__spirv_ConvertHandleToImageINTELI14ocl_image2d_romET_T0_(i64 %handle)
  %read = call spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image2d_roDv2_iET_T0_T1_(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> %at)
  %sampled = call spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_ConvertHandleToSampledImageINTEL(i64 %handle)
  %sample = call spir_func <4 x i32> @_Z30__spirv_ImageSampleExplicitLodI7sampledDv4_iDv2_iET0_T_T1_if(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %sampled, <2 x i32> %at, i32 2, float 0.0)
  %sampler = call spir_func target("spirv.Sampler") @__spirv_ConvertHandleToSamplerINTEL(i64 %handle)
  %sum = add <4 x i32> %read, %sample
  store <4 x i32> %sum, ptr addrspace(1) %out
  ret void
}
