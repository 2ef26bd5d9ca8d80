// flags: --target-env opencl3.0
// clang: -cl-std=CL3.0 -g
// levels: O0
// error: OpenCL 3.0 does not allow recursion
// error: from [..]recursion.cl:6
int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
kernel void k(global int *p) { *p = f(*p); }
