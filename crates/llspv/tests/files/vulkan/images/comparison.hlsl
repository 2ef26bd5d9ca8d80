// llvm: 23
// arg: texture2d 2x2 depth f32 f32 0.1 0.3 0.6 0.9
// arg: sampler normalized clamp_to_edge nearest <
// expect: f32 0 1  1 1 0 0
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float> Depths : register(t1);
SamplerComparisonState Less : register(s2);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Depths.SampleCmpLevelZero(Less, float2(0.25, 0.25), 0.5);
  Out[1] = Depths.SampleCmpLevelZero(Less, float2(0.75, 0.75), 0.5);
  float4 four = Depths.GatherCmp(Less, float2(0.5, 0.5), 0.5);
  for (uint i = 0; i < 4; i++) Out[2 + i] = four[i];
}
