// Unrolling hints on nested loops, on a loop that exits in its middle, and on one with a switch.
// check: OpLoopMerge [..] DontUnroll
// arg: 4
// expect: 36 4 21
kernel void k(global int *out, int n) {
  __attribute__((opencl_unroll_hint(1)))
  for (int i = 0; i < n; i++)
    __attribute__((opencl_unroll_hint(2)))
    for (int j = 0; j < n; j++)
      out[0] += i * j;
  __attribute__((opencl_unroll_hint(1)))
  for (;;) {
    if (out[1] == n) break;
    atomic_inc(out + 1);
  }
  __attribute__((opencl_unroll_hint))
  do {
    switch (n) {
      case 1: out[2] += 1; break;
      case 2: continue;
      default: out[2] += 10;
    }
  } while (--n);
}
