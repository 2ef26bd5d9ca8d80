// check: OpVariable [..] Workgroup
// check: OpControlBarrier
// expect: 18 12 7 4
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint squares[4];
static uint table[4] = {8, 7, 5, 3};
static uint calls;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  squares[i] = i * i;
  calls++;
  GroupMemoryBarrierWithGroupSync();
  Out[i] = squares[3 - i] + table[i] + calls;
}
