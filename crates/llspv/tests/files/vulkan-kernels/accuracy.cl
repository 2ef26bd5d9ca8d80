// The cases in which Vulkan's own instructions may be too inexact, or undefined.
// arg: buffer 49.0 2.0 0.0 inf 3e38 0x3f800001 0xbf800002
// arg: buffer f64 1.0 3.0 0x3ff0020000000001 1e300
// expect: 7.0 ~2ulp 1.4142135 0.0 inf 1.0 inf ~0ulp 0x28800000 i16 0x3c01 0x7c00
//   f64 0x3fd5555555555555 0x3ffbb67ae8584caa inf
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float *out, global float *x, global double *d) {
  for (int i = 0; i < 4; i++) out[i] = sqrt(x[i]);
  out[4] = x[4] / (x[4] + x[2]), out[5] = x[1] / 0.0f;
  out[6] = fma(x[5], x[5], x[6]);
  global half *halves = (global half *)(out + 7);
  halves[0] = d[2], halves[1] = d[3];
  global double *wide = (global double *)(out + 8);
  wide[0] = d[0] / d[1], wide[1] = sqrt(d[1]), wide[2] = d[0] / 0.0;
}
