// Neighbours in a quad are a texel apart in the first sample, and two in the second.
// llvm: 23
// clang: -T cs_6_6
// check: DerivativeGroupQuadsKHR
// arg: texture2d 2x2/2 r f32 f32 1 2 3 4  50
// arg: sampler normalized repeat nearest
// expect: f32 51 52 53 54
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Image : register(t1);
SamplerState Nearest : register(s2);

[numthreads(2, 2, 1)]
void main(uint3 id : SV_GroupThreadID) {
  float2 at = id.xy * 0.5 + 0.25;
  Out[id.y * 2 + id.x] = Image.Sample(Nearest, at).r + Image.Sample(Nearest, at * 2).r;
}
