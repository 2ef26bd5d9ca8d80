// OpenCL C's local variables have no initializer, and get no stores.
// llvm: 14 16 19 22
// clang: --target=spir
// check-not: OpControlBarrier
// check-count: 0 LocalInvocationId
kernel void k(global int *out) {
  local int tile[64];
  tile[out[1]] = 5;
  out[0] = tile[out[2]];
}
