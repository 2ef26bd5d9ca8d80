// A device without half arithmetic must be able to run this.
// check: OpCapability Float16Buffer
// check-count: 1 OpCapability Float16
// arg: buffer f16 0 1 2 3 4 5 6 7
// arg: buffer
// expect: 2.0 3.0 4.0 5.0 4.0 5.0 6.0
// expect-arg: 2 u16 0x3c00 0x3c01 0x3c00 0xbc01  0x3c00 0x4000 0x4200 0
kernel void k(global float *out, global const half *in, global half *stored) {
    out[0] = vload_half(2, in);
    vstore3(vload_half3(1, in), 0, out + 1);
    vstore3(vloada_half3(1, in), 0, out + 4);
    vstore_half(1.0001f, 0, stored);
    vstore_half_rtp(1.0001f, 1, stored);
    vstore_half2_rtn((double2)(1.0001, -1.0001), 1, stored);
    vstorea_half3((float3)(1, 2, 3), 1, stored);
}
