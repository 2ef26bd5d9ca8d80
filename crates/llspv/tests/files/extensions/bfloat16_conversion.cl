// Two ties, an overflow, and a NaN whose upper bits alone would be infinity.
// arg: buffer 0x3f808000 0x3f818000 0x7f7fffff 0x7f800001
// expect: 1.0 0x3f820000 inf nan -3.0
// case: with
// flags: --spirv-ext=+SPV_INTEL_bfloat16_conversion
// check: OpConvertFToBF16INTEL
// check: OpConvertBF16ToFINTEL
// case: without
// check-not: OpExtension
#define OVERLOAD __attribute__((overloadable))
ushort4 OVERLOAD intel_convert_bfloat164_as_ushort4(float4);
float4 OVERLOAD intel_convert_as_bfloat164_float4(ushort4);
float OVERLOAD __spirv_ConvertBF16ToFINTEL(ushort);

kernel void k(global float4 *out, global float4 *in) {
    out[0] = intel_convert_as_bfloat164_float4(intel_convert_bfloat164_as_ushort4(*in));
    out[1].x = __spirv_ConvertBF16ToFINTEL(0xc040);
}
