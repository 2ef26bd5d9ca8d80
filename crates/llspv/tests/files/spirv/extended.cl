// The operation, not the parameter, says how an integer is read.
// arg: buffer f32 0..8
// arg: -1
// expect: 1 -1 0xffffffff  f32 4 5 6 7  0.25 2  1.5  f16 1.0009765625 1
#define SPIRV __attribute__((overloadable))
SPIRV uint __spirv_ocl_s_max(uint, uint);
SPIRV int __spirv_ocl_u_max(int, int);
SPIRV uint __spirv_ocl_u_add_sat(uint, uint);
SPIRV float4 __spirv_ocl_vloadn_Rfloat4(size_t, const global float *);
SPIRV void __spirv_ocl_vstoren(float4, size_t, global float *);
SPIRV float __spirv_ocl_fract(float, global float *);
SPIRV float __spirv_ocl_fclamp(float, float, float);
SPIRV void __spirv_ocl_vstore_half_r(float, size_t, global half *, int);

kernel void k(global int *out, global float *in, int minus_one) {
  global float *floats = (global float *)out;
  out[0] = __spirv_ocl_s_max(minus_one, 1);
  out[1] = __spirv_ocl_u_max(minus_one, 1);
  out[2] = __spirv_ocl_u_add_sat(minus_one, 5);
  __spirv_ocl_vstoren(__spirv_ocl_vloadn_Rfloat4(1, in), 0, floats + 3);
  floats[7] = __spirv_ocl_fract(in[2] + 0.25f, floats + 8);
  floats[9] = __spirv_ocl_fclamp(in[7], 0.0f, 1.5f);
  __spirv_ocl_vstore_half_r(in[1] + 1e-5f, 0, (global half *)(out + 10), 2);
  __spirv_ocl_vstore_half_r(in[1] + 1e-5f, 1, (global half *)(out + 10), 1);
}
