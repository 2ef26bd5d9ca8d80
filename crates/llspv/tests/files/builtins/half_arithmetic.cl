// check-not: Float16Buffer
// expect: f16 3 2 5 0x3c01 -1 0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global half *out) {
    out[0] = sqrt(9.0h);
    vstore2(fmax((half2)(1, 5), 2.0h), 0, out + 1);
    out[3] = convert_half_rtp(1.0001f);
    vstore2(convert_half2(isless((half2)(1, 3), (half2)2)), 2, out);
}
