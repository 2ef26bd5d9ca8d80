// arg: 2.5
// arg: -300
// expect: 2 3 -3  255 0  -128 0 127  212  f32 16777218
#define SPIRV __attribute__((overloadable))
SPIRV int __spirv_ConvertFToS_Rint_rte(float);
SPIRV int __spirv_ConvertFToS_Rint_rtp(float);
SPIRV int __spirv_ConvertFToS_Rint_rtn(float);
SPIRV uchar2 __spirv_ConvertFToU_Ruchar2_sat(float2);
SPIRV char __spirv_SConvert_Rchar_sat(int);
SPIRV uchar __spirv_SatConvertSToU_Ruchar(int);
SPIRV char __spirv_SatConvertUToS_Rchar(uint);
SPIRV uchar __spirv_UConvert_Ruchar(uint);
SPIRV float __spirv_ConvertSToF_Rfloat_rtp(int);

kernel void k(global int *out, float x, int n) {
  out[0] = __spirv_ConvertFToS_Rint_rte(x);
  out[1] = __spirv_ConvertFToS_Rint_rtp(x);
  out[2] = __spirv_ConvertFToS_Rint_rtn(-x);
  uchar2 bytes = __spirv_ConvertFToU_Ruchar2_sat((float2)(x * 200, -x));
  out[3] = bytes.x;
  out[4] = bytes.y;
  out[5] = __spirv_SConvert_Rchar_sat(n);
  out[6] = __spirv_SatConvertSToU_Ruchar(n);
  out[7] = __spirv_SatConvertUToS_Rchar(n);
  out[8] = __spirv_UConvert_Ruchar(n);
  out[9] = as_int(__spirv_ConvertSToF_Rfloat_rtp(n + 300 + 16777217));
}
