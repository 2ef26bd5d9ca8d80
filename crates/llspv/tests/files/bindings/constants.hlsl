// Push and specialization constants reach each of two runs, which share their buffer.
// push: 5 7
// specialize: 3 100
// init: 1
// expect: 136
// kernel: main
// expect: 271
struct Factors { uint left, right; };
[[vk::push_constant]] Factors Pushed;
[[vk::constant_id(3)]] const uint Addend = 1;
[[vk::binding(0)]] RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] += Pushed.left * Pushed.right + Addend; }
