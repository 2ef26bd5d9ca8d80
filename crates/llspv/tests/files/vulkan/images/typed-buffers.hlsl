// Writing one component keeps the others.
// arg: texture1d_buffer 2 rgba f32 f32 1 2 3 4  5 6 7 8
// arg: image1d_buffer 2 rgba f32 f32 0 0 0 0  9 9 9 9
// arg: image1d_buffer 2 r i32 -5 0
// expect: 2
// expect-arg: 2 f32 8 7 6 5  9 9 3 9
// expect-arg: 3 -5 -6
RWStructuredBuffer<uint> Out : register(u0);
Buffer<float4> In : register(t1);
RWBuffer<float4> Texels : register(u2);
RWBuffer<int> Signed : register(u3);

[numthreads(1, 1, 1)]
void main() {
  uint count;
  Texels[0] = In[1].wzyx;
  Texels[1].z = In[0].z;
  Signed[1] = Signed[0] - 1;
  In.GetDimensions(count);
  Out[0] = count;
}
