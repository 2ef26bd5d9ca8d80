// A device without half arithmetic must accept this.
// check-count: 1 OpCapability Float16
// check: OpCapability Float16Buffer
// arg: buffer f16 0 1.5
// expect: 3.0
kernel void k(global float *out, global half *in) {
  out[0] = 2 * vload_half(1, in);
}
