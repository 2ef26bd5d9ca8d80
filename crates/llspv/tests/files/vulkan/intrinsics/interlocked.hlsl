// llvm: 23
// expect: 6 15
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint sum, mask;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i == 0) sum = mask = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(sum, i);
  InterlockedOr(mask, 1u << i);
  AllMemoryBarrierWithGroupSync();
  Out[0] = sum, Out[1] = mask;
}
