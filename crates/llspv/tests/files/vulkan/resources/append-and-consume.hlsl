// llvm: 23
// arg: buffer 10 20 30
// arg: buffer 1
// arg: buffer 3
// expect: 0 31 21
// expect-arg: 2 3
// expect-arg: 3 1
AppendStructuredBuffer<uint> Out : register(u0);
ConsumeStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out.Append(In.Consume() + 1);
  Out.Append(In.Consume() + 1);
}
