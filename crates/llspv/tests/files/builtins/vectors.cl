// Three lanes are packed by `vload3`.
// arg: buffer 0..16
// expect: 0 0 0 3 4 5  3 0 1 1  7 2
kernel void k(global int *out, constant int *in) {
    vstore3(vload3(1, in), 1, out);
    vstore4(shuffle(vload4(0, in), (uint4)(3, 0, 1, 1)), 0, out + 6);
    vstore2(shuffle2(vload4(0, in), vload4(1, in), (uint2)(7, 2)), 5, out);
}
