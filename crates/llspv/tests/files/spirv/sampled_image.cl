// A sampled image is returned from one function and passed to another. This is only validated:
// Intel's runtime crashes on a sampled image that does not come straight from `OpSampledImage`.
// check: OpTypeSampledImage
// check-count: 1 OpCopyObject
// check-count: 1 OpImageSampleExplicitLod
#define SPIRV __attribute__((overloadable))
typedef global struct __spirv_SampledImage__image2d_ro *sampled;
SPIRV sampled __spirv_SampledImage(read_only image2d_t, sampler_t);
SPIRV float4 __spirv_ImageSampleExplicitLod_Rfloat4(sampled, float2, int, float);

__attribute__((noinline)) static sampled pair(read_only image2d_t image, sampler_t sampler) {
  return __spirv_SampledImage(image, sampler);
}

__attribute__((noinline)) static float4 fetch(sampled image, float x, float y) {
  return __spirv_ImageSampleExplicitLod_Rfloat4(image, (float2)(x, y), 2, 0.0f);
}

kernel void k(global float4 *out, read_only image2d_t image, sampler_t sampler) {
  sampled both = pair(image, sampler);
  out[0] = fetch(both, 1.5f, 1.5f);
  out[1] = fetch(both, 1.5f, 0.5f);
}
