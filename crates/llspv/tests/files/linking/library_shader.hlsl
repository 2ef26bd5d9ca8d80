// A shader takes a function from a library, and keeps the layout of its constant buffer.
// flags: --library tests/files/linking/inputs/library_shader.ll
// arg: uniform 1 2 21
// expect: 42
int twice(int x);

RWStructuredBuffer<int> Out : register(u0);
cbuffer Constants : register(b1) { int unused; int also_unused; int value; };

[numthreads(1, 1, 1)]
void main() { Out[0] = twice(value); }
