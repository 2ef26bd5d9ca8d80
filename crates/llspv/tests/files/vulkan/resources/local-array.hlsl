// The handles stay in memory, so the access branches to each resource that may be there.
// arg: buffer 10
// arg: buffer 20
// expect: 20 10 20
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> A : register(t1);
StructuredBuffer<uint> B : register(t2);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  StructuredBuffer<uint> both[2] = {B, A};
  Out[i] = both[i & 1][0];
}
