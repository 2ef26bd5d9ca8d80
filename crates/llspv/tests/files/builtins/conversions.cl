// expect: 2 2 3 -3 -2  127 0 0 0x7fffffff  44 127 -128 255 0 127  0x7fffffff 0 200 -56 0 255
//   0 0 255 7
// kernel: floats
// expect: f32 16777216 16777218 -16777218 4294967296 -1 1 0x3f800001 0.5
kernel void k(global int *out) {
    *out++ = convert_int(2.9f), *out++ = convert_int_rte(2.5f), *out++ = convert_int_rtp(2.1f);
    *out++ = convert_int_rtn(-2.1), *out++ = convert_int_rtz(-2.9f);
    *out++ = convert_char_sat(300.0f), *out++ = convert_uchar_sat_rte(-3.0f);
    *out++ = convert_int_sat(NAN), *out++ = convert_int_sat(1e20f);
    *out++ = convert_char(300), *out++ = convert_char_sat(300), *out++ = convert_char_sat(-300);
    *out++ = convert_uchar_sat(~0u), *out++ = convert_uchar_sat(-1);
    *out++ = convert_char_sat((uchar)200), *out++ = convert_int_sat(~0u);
    *out++ = convert_uint_sat((char)-1), *out++ = convert_int_sat((uchar)200);
    *out++ = convert_uint((char)-56), *out++ = convert_long(~0u) >> 32;
    *out++ = convert_uchar_sat_rtz((uchar)255);
    vstore4(convert_int4(convert_uchar4_sat((long4)(-1, LONG_MIN, 1L << 32, 7))), 0, out);
}

kernel void floats(global float *out) {
    *out++ = convert_float_rtz(16777217), *out++ = convert_float_rtp(16777217);
    *out++ = convert_float_rtn(-16777217), *out++ = convert_float(~0u), *out++ = convert_float(-1);
    *out++ = convert_float(1 + 0x1p-40), *out++ = convert_float_rtp(1 + 0x1p-40);
    *out++ = convert_float_rte(0.5f);
}
