// llvm: 23
// clang: -T cs_6_6
// arg: texture2d 2x2/2 r f32 f32 1 2 3 4  50
// arg: + texture2d 2x2/2 r f32 f32 5 6 7 8  90
// arg: sampler normalized repeat nearest
// expect: f32 ~0.1 90 0 5
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Images[2] : register(t1);
SamplerState Nearest : register(s2);

[numthreads(2, 2, 1)]
void main(uint3 id : SV_GroupThreadID, uint3 group : SV_GroupID) {
  float2 at = id.xy * 0.5 + 0.25;
  Texture2D<float4> image = Images[NonUniformResourceIndex(group.x + 1)];
  float results[] = {image.SampleBias(Nearest, at, 1).r, image.CalculateLevelOfDetail(Nearest, at), image.Sample(Nearest, at).r};
  if (all(id == 0))
    for (uint k = 0; k < 3; k++) Out[k] = results[k];
}
