// Each element of an array starts a row of 16 bytes, and the next member may end the last row.
// llvm: 23
// spirv-val: --scalar-block-layout
// check: OpDecorate [..] ArrayStride 16
// check: OpVariable [..] Uniform
// arg: uniform 1 0 0 0  10 0 0 0  20 0 0 0  30 7 0 0  2 3 4 5
// expect: 20 31 42
RWStructuredBuffer<uint> Out : register(u0);
cbuffer Constants : register(b1) { uint first; uint table[3]; uint after; uint3 triple; uint unused; };

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = first + table[i] + after + triple[i]; }
