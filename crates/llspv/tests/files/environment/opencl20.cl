// flags: --target-env opencl2.0
// clang: -cl-std=CL2.0
// spirv-val: --target-env opencl2.0
// check: OpCapability Groups
// global: 4
// local: 4
// expect: 6 6 6 6
kernel void k(global int *out) {
  int *anywhere = out;
  anywhere[get_global_id(0)] = work_group_reduce_add((int)get_global_id(0));
}
