// groups: 1 2
// expect: 0 1001 10110 11111  100202 101203 110312 111313
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(2, 2, 1)]
void main(uint3 global : SV_DispatchThreadID, uint3 local : SV_GroupThreadID, uint3 group : SV_GroupID,
          uint index : SV_GroupIndex) {
  uint digits = group.y * 100000 + local.y * 10000 + local.x * 1000 + global.y * 100 + index / 2 * 10;
  Out[group.y * 4 + index] = digits + global.x + group.y * 2;
}
