// llvm: 23
// arg: texture2d 2x2/2 r f32 f32 1 2 3 4  50
// arg: sampler normalized clamp_to_edge nearest
// arg: sampler normalized clamp_to_edge linear
// expect: f32 ~0.01 3 50 4 2 2.5 50 50 4  3 4 2 1  2 2 2
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Image : register(t1);
SamplerState Nearest : register(s2);
SamplerState Linear : register(s3);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Image[uint2(0, 1)].r;
  Out[1] = Image.Load(int3(0, 0, 1)).r;
  Out[2] = Image.Load(int3(0, 0, 0), int2(1, 1)).r;
  Out[3] = Image.SampleLevel(Nearest, float2(0.75, 0.25), 0).r;
  Out[4] = Image.SampleLevel(Linear, float2(0.5, 0.5), 0).r;
  Out[5] = Image.SampleLevel(Nearest, float2(0.5, 0.5), 1).r;
  Out[6] = Image.SampleGrad(Nearest, float2(0.25, 0.25), float2(1, 0), float2(0, 1)).r;
  Out[7] = Image.SampleLevel(Nearest, float2(0.25, 0.25), 0, int2(1, 1)).r;
  float4 four = Image.GatherRed(Nearest, float2(0.5, 0.5));
  for (uint i = 0; i < 4; i++) Out[8 + i] = four[i];
  uint width, height, levels;
  Image.GetDimensions(0, width, height, levels);
  Out[12] = width, Out[13] = height, Out[14] = levels;
}
