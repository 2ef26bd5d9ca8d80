// A phi of constant samplers, which Intel's runtime verifies only if there is debug information.
// clang: -g
// llvm: 16
// levels: O2
// arg: image1d 2 r i32 5 6
// global: 2
// expect: 0 6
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
