// The debug information of a kernel names its own language, which is 3 for OpenCL C.
// clang: -g
// flags: --debug-info=full
// check: DebugCompilationUnit [..] %uint_3
// expect: 7

kernel void k(global int *out) { out[0] = 7; }
