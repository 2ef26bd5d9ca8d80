// A table that only `vload` reads can move to constant memory.
// clang: -cl-std=CL2.0
// check: %table = OpVariable [..] UniformConstant
// expect: 3 4
static global const int table[] = {1, 2, 3, 4};

kernel void k(global int *out) { vstore2(vload2(1 + out[0], table), 0, out); }
