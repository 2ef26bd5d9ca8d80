// The optimiser merges the two reads, and selects between the samplers.
// levels: O2
// arg: image1d 2 r i32 5 6
// global: 2
// expect: 0 6
//
// case: plain
// llvm: 14 16 22
//
// Intel's runtime verifies a phi of constant samplers only if there is debug information.
// case: debug
// llvm: 16
// clang: -g
kernel void k(global int *out, image1d_t image) {
    const sampler_t to_edge = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
    const sampler_t to_border = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
    size_t id = get_global_id(0);
    int4 texel;
    if (id)
        texel = read_imagei(image, to_edge, 9);
    else
        texel = read_imagei(image, to_border, 9);
    out[id] = texel.x;
}
