// A function of plain values stays. One that takes a pointer or uses a resource is inlined.
// llvm: 23
// check-count: 2 = OpFunction %
// expect: 5 9 25
RWStructuredBuffer<uint> Out : register(u0);

__attribute__((noinline)) uint square(uint x) { return x * x; }

__attribute__((noinline)) void advance(inout uint x, uint at) {
  if (at == 0) { x = 3; return; }
  Out[at] = square(x);
  x += 2;
}

[numthreads(1, 1, 1)]
void main() {
  uint x = 0;
  for (uint at = 0; at < 2; at++) advance(x, at);
  Out[0] = x;
  advance(x, 2);
}
