// llvm: 23
// levels: Od
// arg: buffer f32 0.6 -0.8 0 1  inf 1.5
// expect: f32 ~1e-5 0.6 0.8  0.3 -0.953939  0 1  1.897367  1.5  u32 0x3E00 1 0 11 3 5
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float2> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  float2 ray = In[0], up = In[1];
  float2 vectors[] = {reflect(ray, up), refract(ray, up, 0.5), faceforward(up, ray, up)};
  for (uint i = 0; i < 6; i++) Out[i] = vectors[i / 2][i % 2];
  Out[6] = distance(ray, up);
  Out[7] = f16tof32(f32tof16(In[2].y));
  uint one = up.y;
  uint words[] = {f32tof16(In[2].y), any(up), all(up), dot(uint2(one, 2), uint2(3, 4)), clamp(one, 3u, 5u), clamp(7 * (int)one, -3, 5)};
  for (uint i = 0; i < 6; i++) Out[8 + i] = asfloat(words[i]);
}
