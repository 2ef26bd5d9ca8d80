// The threads are one texel apart, which asks for level 0. Each level has its own colour.
// llvm: 23
// clang: -T cs_6_6
// check: OpCapability MinLod
// arg: texture2d 4x4/3 r f32 f32 1*16 2*4 3
// arg: sampler normalized repeat nearest
// arg: texture2d 4x4/3 depth f32 f32 0.25*16 0.75*4 0.25
// arg: sampler normalized repeat nearest <
// expect: f32 1 2  2 3  2 3  0 1  ~0.1 0 -2
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Colours : register(t1);
SamplerState Nearest : register(s2);
Texture2D<float> Depths : register(t3);
SamplerComparisonState Less : register(s4);

[numthreads(2, 2, 1)]
void main(uint3 id : SV_GroupThreadID) {
  float2 at = id.xy * 0.25 + 0.125, right = float2(0.5, 0), down = float2(0, 0.5);
  float results[] = {
    Colours.Sample(Nearest, at, int2(0, 0), 0).r, Colours.Sample(Nearest, at, int2(0, 0), 1).r,
    Colours.SampleBias(Nearest, at, 1, int2(0, 0), 0).r, Colours.SampleBias(Nearest, at, 1, int2(0, 0), 2).r,
    Colours.SampleGrad(Nearest, at, right, down, int2(0, 0), 0).r, Colours.SampleGrad(Nearest, at, right, down, int2(0, 0), 2).r,
    Depths.SampleCmp(Less, at, 0.5), Depths.SampleCmp(Less, at, 0.5, int2(0, 0), 1),
    Colours.CalculateLevelOfDetail(Nearest, at / 4), Colours.CalculateLevelOfDetailUnclamped(Nearest, at / 4),
  };
  if (all(id == 0))
    for (uint k = 0; k < 10; k++) Out[k] = results[k];
}
