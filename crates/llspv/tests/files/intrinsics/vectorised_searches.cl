// The vectoriser makes `llvm.experimental.cttz.elts` of a loop that leaves early, and in LLVM 23
// `llvm.experimental.vector.extract.last.active` of one that keeps its last match.
// llvm: 22 23
// levels: O2
// arg: 16
// init: 0*4 5 -1 9 0 0 4 -2 0 0 0 8 -3 0 0 0 0
// expect: 9 -1 8
__attribute__((noinline)) int last_positive(global const int *values, int count) {
  int found = -1;
#pragma clang loop vectorize_width(4)
  for (int i = 0; i < count; i++)
    if (values[i] > 0) found = values[i];
  return found;
}

constant int primes[64] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};

__attribute__((noinline)) long position(int wanted) {
#pragma clang loop vectorize_width(4) unroll(disable)
  for (long i = 0; i < 64; i++)
    if (primes[i] == wanted) return i;
  return -1;
}

kernel void k(global int *out, int count) {
  out[0] = position(count + 13);
  out[1] = position(count);
  out[2] = last_positive(out + 4, count);
}
