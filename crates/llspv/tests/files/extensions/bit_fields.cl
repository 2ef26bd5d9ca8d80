// flags: --spirv-ext=+SPV_KHR_bit_instructions
// clang: -cl-std=CL2.0
// expect: 0x80000000 0xf5f -2 14
kernel void k(global int *out) {
    out[0] = bit_reverse(1);
    out[1] = bitfield_insert(0xfff, 5, 4, 4);
    out[2] = bitfield_extract_signed(0xe0, 4, 4);
    out[3] = bitfield_extract_unsigned(0xe0, 4, 4);
}
