// A return from two loops, a continue from a switch, and a case that falls through.
// expect: 1000 11 12 1012 1012
RWStructuredBuffer<uint> Out : register(u0);

uint search(uint n) {
  uint total = 0;
  for (uint i = 0; i < n; i++) {
    switch (i) {
    case 0: total += 10;
    case 1: total += 1; continue;
    default: break;
    }
    for (uint j = 0; j < n; j++)
      if (i + j == 3) return total + 1000;
  }
  return n == 0 ? 1000 : total;
}

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = search(i); }
