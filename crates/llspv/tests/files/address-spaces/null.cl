// From release 22, a null pointer is a cast of the generic one.
// llvm: 22 23
// flags: --target-env opencl1.2
// spirv-val: --target-env opencl1.2
// expect: 7 -1 1
constant int *constant nothing[1] = {0};
__attribute__((noinline)) int value_or_default(local int *at) { return at ? *at : -1; }

kernel void k(global int *out) {
    local int cell;
    cell = 7;
    int zero = out[0];
    out[0] = value_or_default(zero ? 0 : &cell);
    out[1] = value_or_default(zero ? &cell : 0);
    out[2] = nothing[zero] == 0;
}
