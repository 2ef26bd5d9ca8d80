// OpenCL C 2.0 for a device that has no generic pointers. The builtins take the real spaces.
// clang: -cl-std=CL2.0
// llvm: 19 22
// flags: --target-env opencl1.2
// spirv-val: --target-env opencl1.2
// warning: this function is not exported
// expect: 0.25 2.0 0.25
void split(float *fraction, float *whole, float x) { *fraction = fract(x, whole); }
static float first(const float *numbers) { return vload2(0, numbers).x; }

kernel void k(global float *out) {
    float whole;
    split(out, &whole, out[0] + 2.25f);
    out[1] = whole;
    out[2] = first(out);
}
