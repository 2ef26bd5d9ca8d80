// Each kind of buffer, in two sets, over several groups.
// groups: 2 2
// arg: buffer 1 2 3 4
// arg: uniform 10
// arg: @1.4 texture1d_buffer 4 r u32 100 200 300 400
// arg: image1d_buffer 4 rg f32
// expect: 111 212 313 414 0
// expect-arg: 4 f32 0 0 1 0 0 1 1 1
[[vk::binding(0)]] RWStructuredBuffer<uint> Out;
[[vk::binding(1)]] StructuredBuffer<uint> In;
[[vk::binding(2)]] cbuffer Constants { uint Addend; };
[[vk::binding(4, 1)]] Buffer<uint> Texels;
[[vk::binding(5, 1)]] RWBuffer<float2> Groups;

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
  uint i = group.y * 2 + group.x;
  Out[i] = In[i] + Addend + Texels[i];
  Groups[i] = float2(group.xy);
}
