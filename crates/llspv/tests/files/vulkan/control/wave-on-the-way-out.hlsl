// The first count is outside the cycle, but its token keeps it in the loop, where lanes leave in
// pairs. All are together again for the second.
// clang: -fspv-enable-maximal-reconvergence
// check: MaximallyReconvergesKHR
// expect: 26 26 26 26 26 26
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint leaving;
  for (uint round = 0;; round++) {
    if (WaveReadLaneAt(round, i) == i / 2) {
      leaving = WaveActiveCountBits(true);
      break;
    }
  }
  Out[i] = leaving * 10 + WaveActiveCountBits(true);
}
