// The first count is outside the cycle, but its token keeps it in the loop, where lanes leave in
// pairs. All are together again for the second.
// At -O3, clang deletes the loop and leaves `poison` for its token.
// levels: Od
// clang: -fspv-enable-maximal-reconvergence
// check: MaximallyReconvergesKHR
// arg: buffer 0 0 1 1 2 2
// expect: 26 26 26 26 26 26
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> Rounds : register(t1);

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint leaving;
  for (;;) {
    if (WaveActiveMin(Rounds[i]) == Rounds[i]) {
      leaving = WaveActiveCountBits(true);
      break;
    }
  }
  Out[i] = leaving * 10 + WaveActiveCountBits(true);
}
