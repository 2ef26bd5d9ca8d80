// A function comes from a module that was compiled apart.
// link: inputs/triple.cl
// expect: 21
int triple(int value);

kernel void k(global int *out) {
    out[0] = triple(out[0] + 7);
}
