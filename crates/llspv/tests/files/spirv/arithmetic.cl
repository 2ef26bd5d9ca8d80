// A true lane of a `char` vector is -1.
// arg: f32 1 nan 3 4
// arg: 0xfffffff0
// expect: 0 -1 0 0  1 0 1  28  0x10 1  0xffffffe0 1  f32 25 6 8  1 9
#define SPIRV __attribute__((overloadable))
typedef struct { uint low, high; } pair;
SPIRV char4 __spirv_IsNan(float4);
SPIRV bool __spirv_Any(char4);
SPIRV bool __spirv_All(char4);
SPIRV bool __spirv_FUnordLessThan(float, float);
SPIRV uint __spirv_BitCount(uint);
SPIRV pair __spirv_IAddCarry(uint, uint);
SPIRV pair __spirv_UMulExtended(uint, uint);
SPIRV float __spirv_Dot(float2, float2);
SPIRV float2 __spirv_VectorTimesScalar(float2, float);
SPIRV float2 __spirv_Select(char2, float2, float2);

kernel void k(global int *out, float4 v, uint n) {
  global float *floats = (global float *)out;
  char4 nans = __spirv_IsNan(v);
  vstore4(convert_int4(nans), 0, out);
  out[4] = __spirv_Any(nans);
  out[5] = __spirv_All(nans);
  out[6] = __spirv_FUnordLessThan(v.w, v.y);
  out[7] = __spirv_BitCount(n);
  pair sum = __spirv_IAddCarry(n, 0x20), product = __spirv_UMulExtended(n, 2);
  vstore4((int4)(sum.low, sum.high, product.low, product.high), 2, out);
  floats[12] = __spirv_Dot(v.zw, v.zw);
  vstore2(__spirv_VectorTimesScalar(v.zw, 2.0f), 0, floats + 13);
  vstore2(__spirv_Select(nans.xy, (float2)9, v.xy), 0, floats + 15);
}
