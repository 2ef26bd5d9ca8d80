; A builtin that is declared with `void*` serves each kind of sampled image.
; flags: --emit=legalized
; check: %1 = call spir_func target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @
; check: (target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %1,
; check: %2 = call spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @
; check: (target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %2,
; check-count: 2 declare spir_func <4 x float> @_Z30__spirv_ImageSampleExplicitLod
; check-not: addrspace(4)
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %line, ptr addrspace(1) %plane, ptr addrspace(2) %sampler) {
  %line.sampled = call spir_func ptr addrspace(4) @_Z20__spirv_SampledImageI14ocl_image1d_roPvET0_T_11ocl_sampler(ptr addrspace(1) %line, ptr addrspace(2) %sampler)
  %plane.sampled = call spir_func ptr addrspace(4) @_Z20__spirv_SampledImageI14ocl_image2d_roPvET0_T_11ocl_sampler(ptr addrspace(1) %plane, ptr addrspace(2) %sampler)
  %a = call spir_func <4 x float> @_Z30__spirv_ImageSampleExplicitLodIPvDv4_fDv2_fET0_T_T1_if(ptr addrspace(4) %line.sampled, <2 x float> zeroinitializer, i32 2, float 0.0)
  %b = call spir_func <4 x float> @_Z30__spirv_ImageSampleExplicitLodIPvDv4_fDv2_fET0_T_T1_if(ptr addrspace(4) %plane.sampled, <2 x float> zeroinitializer, i32 2, float 0.0)
  %sum = fadd <4 x float> %a, %b
  store <4 x float> %sum, ptr addrspace(1) %out
  ret void
}

declare spir_func ptr addrspace(4) @_Z20__spirv_SampledImageI14ocl_image1d_roPvET0_T_11ocl_sampler(ptr addrspace(1), ptr addrspace(2))
declare spir_func ptr addrspace(4) @_Z20__spirv_SampledImageI14ocl_image2d_roPvET0_T_11ocl_sampler(ptr addrspace(1), ptr addrspace(2))
declare spir_func <4 x float> @_Z30__spirv_ImageSampleExplicitLodIPvDv4_fDv2_fET0_T_T1_if(ptr addrspace(4), <2 x float>, i32, float)
