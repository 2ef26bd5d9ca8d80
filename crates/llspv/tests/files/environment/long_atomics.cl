// flags: --target-env opencl2.0
// clang: -cl-std=CL2.0 -g
// levels: O0
// error: the code needs the capability Int64Atomics, which OpenCL 2.0 does not have
// error: from [..]long_atomics.cl:6
kernel void k(global long *p) { atom_inc(p); }
