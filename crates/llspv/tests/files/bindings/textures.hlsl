// Mip levels, filtering, a comparison and a storage image.
// llvm: 23
// arg: texture2d 2x2/2 rgba f32 1*4 2*4 3*4 4*4 9*4
// arg: sampler normalized clamp_to_edge linear
// arg: texture2d 2x2 depth f32 0.25 0.75 0.25 0.25
// arg: sampler normalized repeat nearest <
// arg: image2d 2x2 rgba f32
// expect: f32 2.5 9 0 0 1 0
// expect-arg: 5 f32 0*8 2*4 0*4
[[vk::binding(0)]] RWStructuredBuffer<float> Out;
[[vk::binding(1)]] Texture2D<float4> Colour;
[[vk::binding(2)]] SamplerState Linear;
[[vk::binding(3)]] Texture2D<float4> Depth;
[[vk::binding(4)]] SamplerComparisonState Less;
[[vk::binding(5)]] RWTexture2D<float4> Copy;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Colour.SampleLevel(Linear, 0.5, 0).x;
  Out[1] = Colour.SampleLevel(Linear, 0.5, 1).x;
  float4 passed = Depth.GatherCmp(Less, 0.5, 0.5);
  for (int i = 0; i < 4; i++) Out[2 + i] = passed[i];
  Copy[uint2(0, 1)] = Colour.Load(int3(1, 0, 0));
}
