// case: expanded
// arg: buffer i16 -3 30000 4 2
// expect: 59988 322132 59988 322132 0x7fffffff -1
// case: instructions
// flags: --spirv-ext=+SPV_KHR_integer_dot_product
// check: OpCapability DotProductInputAll
// check: OpSUDot
// check: OpUDotAccSat
// check-not: DotProductInput4x8Bit
#define BUILTIN __attribute__((overloadable))
int BUILTIN dot(short2, short2);
uint BUILTIN dot(ushort2, ushort2);
int BUILTIN dot(short2, ushort2);
int BUILTIN dot(ushort2, short2);
int BUILTIN dot_acc_sat(short2, short2, int);
uint BUILTIN dot_acc_sat(ushort2, ushort2, uint);

kernel void k(global int *out, global short2 *in) {
  short2 x = in[0], y = in[1];
  out[0] = dot(x, y);
  out[1] = dot(as_ushort2(x), as_ushort2(y));
  out[2] = dot(x, as_ushort2(y));
  out[3] = dot(as_ushort2(x), y);
  out[4] = dot_acc_sat(x, y, 0x7ffffff0);
  out[5] = dot_acc_sat(as_ushort2(x), as_ushort2(y), 0xfffffff0u);
}
