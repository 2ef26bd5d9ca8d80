// Only the mangled name says whether an integer is signed.
// expect: 1 -1  128 128  255 1  127 255  -128 0  -2 0x7ffffffe  -1 0x7fffffff  -1 1  0 2
//   127 255  -6 -5 7  -255 0xff01  24 3 3  -2 5 -2 3  0x0f 0xf0
kernel void k(global int *out) {
    *out++ = max(-1, 1), *out++ = max(~0u, 1u);
    *out++ = abs((char)-128), *out++ = abs((uchar)128);
    *out++ = abs_diff((char)-128, (char)127), *out++ = abs_diff((uchar)128, (uchar)127);
    *out++ = add_sat((char)100, (char)100), *out++ = add_sat((uchar)200, (uchar)100);
    *out++ = sub_sat((char)-100, (char)100), *out++ = sub_sat((uchar)100, (uchar)200);
    *out++ = hadd(-3, 0), *out++ = hadd(-3u, 0u);
    *out++ = rhadd(-3, 0), *out++ = rhadd(-3u, 0u);
    *out++ = mul_hi(-1, 2), *out++ = mul_hi(~0u, 2u);
    *out++ = mad_hi(-1L, 2L, 1L), *out++ = mad_hi(~0UL, 2UL, 1UL);
    *out++ = mad_sat((char)20, (char)20, (char)1), *out++ = mad_sat((uchar)20, (uchar)20, (uchar)1);
    *out++ = mul24(-2, 3), *out++ = mad24(-2, 3, 1), *out++ = mad24(2u, 3u, 1u);
    *out++ = upsample((char)-1, (uchar)1), *out++ = upsample((uchar)255, (uchar)1);
    *out++ = clz(255), *out++ = popcount((short)0x8003), *out++ = rotate((uchar)0x81, (uchar)1);
    vstore2(clamp((int2)(-9, 9), -2, 5), 0, out);
    vstore2(min((int2)(-2, 9), 3), 1, out);
    vstore2(bitselect((int2)(0xff, 0), (int2)(0, 0xff), (int2)0xf0), 2, out);
}
