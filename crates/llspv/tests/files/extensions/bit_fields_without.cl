// Fields of no bits and of all, in scalars and vectors.
// clang: -cl-std=CL2.0
// check-not: OpExtension
// arg: 0
// expect: 0x1e6a2c48 0xf5f -2 14  7 9 0 0 -9  i16 -1 1 0x4001 0x8000
kernel void k(global int *out, uint zero) {
    out[0] = bit_reverse(0x12345678 + zero);
    out[1] = bitfield_insert(0xfff, 0x35, 4, 4 + zero);
    out[2] = bitfield_extract_signed(0x1e0, 4, 4 + zero);
    out[3] = bitfield_extract_unsigned(0x1e0, 4, 4 + zero);
    out[4] = bitfield_insert(7, 9, 32, zero);
    out[5] = bitfield_insert(7, 9, zero, 32);
    out[6] = bitfield_extract_signed(-1, 32, zero);
    out[7] = bitfield_extract_unsigned(-1, 3, zero);
    out[8] = bitfield_extract_signed(-9, zero, 32);
    out[9] = as_int(bitfield_extract_signed((short2)(0x30, 0x10), 4, 2 + zero));
    out[10] = as_int(bit_reverse((ushort2)(0x8002, 1 + zero)));
}
