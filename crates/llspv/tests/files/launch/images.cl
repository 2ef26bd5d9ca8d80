// An image of each kind reaches the kernel, and a sampler does.
// arg: image1d 2 r i32 1 2
// arg: image1d_buffer 2 r i32 3 4
// arg: image1d_array 1x2 r i32 5 6
// arg: image2d_array 1x1x2 r i32 7 8
// arg: image3d 2x2x2 r i32 9..17
// arg: sampler unnormalized clamp_to_edge nearest
// arg: image2d 2x1 rgba unorm8
// expect: 2 4 6 8 16
// expect-arg: 7 u8 0*4 255 0 51 255
kernel void k(global int *out, image1d_t a, image1d_buffer_t b, image1d_array_t c, image2d_array_t d, image3d_t e,
              sampler_t sampler, write_only image2d_t written) {
    out[0] = read_imagei(a, sampler, 9).x;
    out[1] = read_imagei(b, 1).x;
    out[2] = read_imagei(c, (int2)(0, 1)).x;
    out[3] = read_imagei(d, (int4)(0, 0, 1, 0)).x;
    out[4] = read_imagei(e, (int4)(1, 1, 1, 0)).x;
    write_imagef(written, (int2)(1, 0), (float4)(1.0f, 0.0f, 0.2f, 1.0f));
}
