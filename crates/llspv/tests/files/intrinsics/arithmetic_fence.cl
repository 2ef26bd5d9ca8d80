// A fence keeps the rounding of a sum, whatever the flags allow: 1e8 + 1 is 1e8 in `float`, and
// 1e17 + 1 is 1e17 in `double`. Without optimisation the fenced value goes through a variable.
// clang: -cl-fast-relaxed-math
// build: -cl-fast-relaxed-math
// arg: 1e8
// arg: 1.0
// arg: f64 1e17
// expect: 0.0 0.0 0.0 0.0
float fence(float) __asm__("llvm.arithmetic.fence.f32");
float2 fence2(float2) __asm__("llvm.arithmetic.fence.v2f32");
double fence_double(double) __asm__("llvm.arithmetic.fence.f64");

kernel void k(global float *out, float large, float small, double larger) {
  float kept = fence(large + small);
  out[0] = kept - large;
  vstore2(fence2((float2)(large, small) + (float2)(small, large)) - large, 0, out + 1);
  out[3] = fence_double(larger + small) - larger;
}
