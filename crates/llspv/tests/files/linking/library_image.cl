// clang 14, 16 and 22 each write an image and a sampler in their own way, and the library has one of them.
// llvm: 14 16 22
// flags: --library tests/files/linking/inputs/library_image.ll
// arg: image2d 2x1 rgba i32 1 2 3 4 5 6 7 8
// expect: 7 2
int third(read_only image2d_t image, sampler_t sampler, int x);

kernel void k(global int *out, read_only image2d_t image) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    out[0] = third(image, nearest, 1);
    out[1] = read_imagei(image, nearest, (int2)(0, 0)).y;
}
