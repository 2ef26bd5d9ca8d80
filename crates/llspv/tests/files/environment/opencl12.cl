// OpenCL 1.2 has one order for barriers and one scope for atomics, and a named version is held to 1.0.
// flags: --target-env opencl1.2 --spirv-max-version=1.4
// spirv-val: --target-env opencl1.2
// check: OpMemoryBarrier %uint_2 %uint_528
// check: OpControlBarrier %uint_2 %uint_2 %uint_16
// check: OpAtomicIAdd %uint [..] %uint_1 %uint_0
// check-not: NoSignedWrap
// global: 4
// expect: 10 1 2 3 4
kernel void k(global int *out) {
  int id = get_global_id(0);
  out[id + 1] = id + 1;
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(0);
  atomic_add(out, id + 1);
}
