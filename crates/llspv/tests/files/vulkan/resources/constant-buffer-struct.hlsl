// llvm: 23
// spirv-val: --scalar-block-layout
// arg: uniform 1 2 3 4  5 6 7 8  100 0 0 0  200
// expect: 101 206
struct Data { uint4 rows[2]; uint bases[2]; };
RWStructuredBuffer<uint> Out : register(u0);
ConstantBuffer<Data> In : register(b1);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = In.rows[i][i] + In.bases[i]; }
