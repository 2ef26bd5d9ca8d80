; error: a sampler is made from an integer that is not constant
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %image, i32 %addressing) {
  %sampler = or i32 %addressing, 16
  %texel = call spir_func <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %image, i32 %sampler, i32 0)
  store <4 x i32> %texel, ptr addrspace(1) %out
  ret void
}

declare spir_func <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1), i32, i32)
