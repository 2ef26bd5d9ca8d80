// llvm: 23
// arg: buffer f32 1 2 3 4 5 6
// expect: f32 14 32 32 77  1 0
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float2x3 wide = float2x3(In[0], In[1], In[2], In[3], In[4], In[5]);
  float2x2 square = mul(wide, transpose(wide));
  Out[i] = square[i / 2][i % 2];
  Out[4] = any(wide[0] > 2);
  Out[5] = all(wide[0] > 2);
}
