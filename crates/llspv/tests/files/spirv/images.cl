// arg: image2d 2x1 rgba u8 u8 1 2 3 200 5 6 7 8
// arg: image2d 1x1 rgba i32
// expect: 5 6 7 8  2 1  5 10
// expect-arg: 2 -1 -2 -3 -200
#define SPIRV __attribute__((overloadable))
SPIRV uint4 __spirv_ImageRead_Ruint4(read_only image2d_t, int2);
SPIRV void __spirv_ImageWrite(write_only image2d_t, int2, int4);
SPIRV uint2 __spirv_ImageQuerySizeLod_Ruint2(read_only image2d_t, int);
SPIRV uint __spirv_ImageQueryOrder(read_only image2d_t);
SPIRV uint __spirv_ImageQueryFormat(read_only image2d_t);

kernel void k(global uint *out, read_only image2d_t from, write_only image2d_t to) {
  vstore4(__spirv_ImageRead_Ruint4(from, (int2)(1, 0)), 0, out);
  vstore2(__spirv_ImageQuerySizeLod_Ruint2(from, 0), 2, out);
  out[6] = __spirv_ImageQueryOrder(from);
  out[7] = __spirv_ImageQueryFormat(from);
  __spirv_ImageWrite(to, (int2)0, -as_int4(__spirv_ImageRead_Ruint4(from, (int2)0)));
}
