; One pointer cannot be both an image and a sampler.
; error: a value of type `target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)` is used as `target("spirv.Sampler")`
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %both) {
  %texel = call spir_func <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %both, ptr addrspace(1) %both, i32 0)
  store <4 x i32> %texel, ptr addrspace(1) %out
  ret void
}

declare spir_func <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1), ptr addrspace(1), i32)
