// llvm: 23
// levels: O3
// clang: -T cs_6_6
// error: derivatives need a work-group that is made of quads
RWStructuredBuffer<float4> Out : register(u0);
Texture2D<float4> Image : register(t1);
SamplerState Nearest : register(s2);

[numthreads(3, 1, 1)]
void main() { Out[0] = Image.Sample(Nearest, float2(0, 0)); }
