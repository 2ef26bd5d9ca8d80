// clang: --target=spir
// check: OpMemoryModel Physical32 OpenCL
// check-not: Int64
kernel void k(global int *out, global int *end) {
  out[get_global_id(0)] = end - out;
}
