// llvm: 23
// expect: 10 4 1 24 7 4 0 0 1  3 1 2 0 0 3 4 1 0 1 0 1 2 15
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint x = i + 1;
  uint results[] = {
    WaveActiveSum(x), WaveActiveMax(x), WaveActiveMin(x), WaveActiveProduct(x), WaveActiveBitOr(x),
    WaveActiveBitXor(x), WaveActiveBitAnd(x), WaveActiveAllTrue(x > 1), WaveActiveAnyTrue(x > 3),
    WavePrefixSum(x), WavePrefixCountBits(x > 1), WavePrefixProduct(x), WaveIsFirstLane(),
    WaveActiveAllEqual(uint2(x, 5)).x, WaveActiveCountBits(x > 1), QuadReadAcrossX(x), QuadReadAcrossY(x),
    WaveActiveAllEqual(x), WaveActiveAllEqual(uint2(x, 5)).y, WaveGetLaneIndex() - i, WaveReadLaneAt(x, 0),
    QuadReadAcrossDiagonal(x), WaveActiveBallot(true).x,
  };
  if (i == 2)
    for (uint k = 0; k < 23; k++) Out[k] = results[k];
}
