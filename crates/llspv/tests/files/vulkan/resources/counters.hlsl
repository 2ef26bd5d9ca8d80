// A counter takes the first free binding, also when nothing else of its buffer is used.
// arg: buffer
// arg: buffer 10
// arg: buffer 50
// expect: 10 49
// expect-arg: 2 11
// expect-arg: 3 49
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> Counted : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Out.IncrementCounter();
  Out[1] = Counted.DecrementCounter();
}
