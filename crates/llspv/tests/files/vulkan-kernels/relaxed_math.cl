// Only fast math lets Vulkan's own instructions stand for OpenCL's functions.
// arg: 1.0
// expect: ~1e-3 0.841471 2.718282

// case: strict
// check-not: Exp
// check: OpName %__llspv_sin_f32
// case: relaxed
// clang: -cl-fast-relaxed-math
// check: Sin
// check-not: __llspv_sin
kernel void k(global float *out, float x) { out[0] = sin(x), out[1] = exp(x); }
