// levels: Od
// check: OpLoopMerge [..] DontUnroll
// check: OpSelectionMerge [..] DontFlatten
// check: OpSelectionMerge [..] Flatten
// expect: 3 1
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  [loop] for (uint i = 0; i < 3; i++) Out[0]++;
  [branch] if (Out[0] == 3) Out[1]++;
  [flatten] if (Out[0] == 4) Out[1]++;
}
