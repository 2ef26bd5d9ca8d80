// The optimiser folds the constant of `b[i - 1]` into an offset that lies in `a`.
// arg: buffer 1 3
// init: 10 11 12 13  20 21 22 23
// expect-arg: 1 20 22
struct Pair { uint a[4]; uint b[4]; };
RWStructuredBuffer<Pair> Pairs : register(u0);
RWStructuredBuffer<int> Indices : register(u1);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { Indices[i] = Pairs[0].b[Indices[i] - 1]; }
