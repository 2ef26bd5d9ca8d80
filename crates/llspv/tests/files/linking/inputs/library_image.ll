; Reads the third channel of a pixel, with the types that clang 14 gives to handles.
target triple = "spir64"

%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque

declare spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, <2 x i32>)

define spir_func i32 @third(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, i32 %x) {
  %at = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %pixel = call spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, <2 x i32> %at)
  %channel = extractelement <4 x i32> %pixel, i32 2
  ret i32 %channel
}
