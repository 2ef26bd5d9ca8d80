// A module for `spirv-unknown-unknown` has kernels with 64-bit pointers.
// clang: --target=spirv-unknown-unknown
// check: OpMemoryModel Physical64 OpenCL
// global: 4
// expect: 4 6 8 10
constant int twice[] = {0, 2, 4, 6, 8};

kernel void k(global int *out) {
  local int seen[4];
  size_t id = get_global_id(0);
  seen[id] = vload2(0, twice + id).x;
  out[id] = seen[id] + get_global_size(0);
}
