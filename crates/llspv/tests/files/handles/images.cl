// Images and samplers keep their types through variables, calls and arguments that are never used.
// llvm: 14 16
// check-count: 1 OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
// check-count: 1 OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
// check-count: 1 OpTypeImage %void 3D 0 0 0 0 Unknown ReadOnly
// check-count: 1 OpTypeSampler
// check-not: OpBitcast %_ptr_Function
// arg: image2d 2x2 r i32 1 2 3 4
// arg: image2d 2x1 r i32
// arg: image3d 2x2x2 r i32
// arg: sampler unnormalized clamp_to_edge nearest
// expect: 4 0 2 3
// expect-arg: 2 0 7
typedef image2d_t picture;
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((noinline)) int texel(image2d_t image, sampler_t sampler, int x, int y) {
    return read_imagei(image, sampler, (int2)(x, y)).x;
}

__attribute__((noinline)) int pass_on(image2d_t image, sampler_t sampler, image3d_t ignored) {
    return texel(image, sampler, 0, 9);
}

kernel void k(global int *out, picture source, write_only image2d_t target, image3d_t unused, sampler_t edged) {
    out[0] = texel(source, edged, 9, 9);
    out[1] = texel(source, bordered, 9, 9);
    out[2] = get_image_width(source);
    out[3] = pass_on(source, edged, unused);
    write_imagei(target, (int2)(1, 0), (int4)7);
}
