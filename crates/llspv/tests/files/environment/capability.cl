// flags: --target-env opencl1.2
// clang: -cl-std=CL2.0 -g
// levels: O0
// error: OpGroupIAdd needs the capability Groups, which OpenCL 1.2 does not have
// error: from [..]capability.cl:6
kernel void k(global int *p) { *p = work_group_reduce_add(1); }
