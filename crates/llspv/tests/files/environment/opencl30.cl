// flags: --target-env opencl3.0
// clang: -cl-std=CL3.0
// check: OpCapability Int64Atomics
// check: OpCapability GroupNonUniformShuffle
kernel void k(global long *out) {
  atom_inc(out);
  out[1] = sub_group_shuffle(out[2], 0);
}
