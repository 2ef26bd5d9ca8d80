// OpenCL gives the gradients of a volume four lanes, and Vulkan takes three.
// clang: -cl-std=CL2.0 -Xclang -cl-ext=+all
// arg: image3d 2x1x1 r f32 1.0 2.0
// arg: sampler normalized clamp_to_edge nearest
// expect: 2.0
kernel void k(global float *out, read_only image3d_t volume, sampler_t sampler) {
  *out = read_imagef(volume, sampler, (float4)0.75f, (float4)0.1f, (float4)0.1f).x;
}
