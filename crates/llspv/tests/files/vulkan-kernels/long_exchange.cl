// A `local` argument that is accessed as `long` has atomics of 64 bits.
// arg: local 16
// arg: buffer i64 -4 -4 -4 3 5
// expect: i64 -4 5 -4 -4
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void k(global long *out, local long *mem, global long *in) {
  mem[0] = in[0], mem[1] = in[1];
  out[0] = atom_cmpxchg(mem, in[2], in[4]);
  out[1] = mem[0];
  out[2] = atom_cmpxchg(mem + 1, in[3], in[4]);
  out[3] = mem[1];
}
