// llvm: 14 16 22
// arg: image1d 4 r f32 10 11 12 13
// arg: image1d_buffer 4 r i8 1 -2 3 4
// arg: image1d_array 2x2 r u8 1 2 3 200
// arg: image2d 2x2 r f32 0 1 2 3
// arg: image2d_array 2x1x2 r f32 4 5 6 7
// arg: image3d 2x1x2 r f32 20 21 22 23
// arg: sampler unnormalized clamp_to_edge linear
// expect: f32 11 13 0 10 -2 200 1.5 2 7 22
constant sampler_t to_edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(global float *out, image1d_t line, image1d_buffer_t buffer, image1d_array_t lines,
              image2d_t plane, image2d_array_t planes, image3d_t volume, sampler_t linear) {
    const sampler_t to_border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    *out++ = read_imagef(line, 1).x;
    *out++ = read_imagef(line, to_edge, 9).x;
    *out++ = read_imagef(line, to_border, 9).x;
    *out++ = read_imagef(line, repeat, 1.1f).x;
    *out++ = read_imagei(buffer, 1).x;
    *out++ = read_imageui(lines, to_edge, (int2)(1, 1)).x;
    *out++ = read_imagef(plane, linear, (float2)(1, 1)).x;
    *out++ = read_imagef(plane, (int2)(0, 1)).x;
    *out++ = read_imagef(planes, to_edge, (float4)(1, 0, 1, 0)).x;
    *out++ = read_imagef(volume, (int4)(0, 0, 1, 0)).x;
}
