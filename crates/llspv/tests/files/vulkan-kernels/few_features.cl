// Sizes, addresses and `half` in memory ask for no wide or narrow arithmetic.
// check-not: OpCapability Int64
// check-not: OpCapability Int8
// check-not: OpCapability Float16
// check-not: OpCapability Float64
// global: 3
// arg: buffer f16 0.5 1.5 2.5
// expect: 2.25 2.25 3.25
kernel void k(global float *out, global half *in) {
  float sum = 0;
  for (size_t i = 0; i < get_global_size(0); i++) sum += vload_half(i, in);
  out[get_global_id(0)] = sum / 2 + get_global_id(0) / (get_global_size(0) - 1);
}
