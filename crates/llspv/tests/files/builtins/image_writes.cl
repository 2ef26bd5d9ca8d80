// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// arg: image1d 2 rgba u8
// arg: image2d 2x1 r i16
// arg: image3d 1x1x2 r f32 1.5
// arg: image2d 2x1 depth f32
// arg: image2d 2x1 depth f32 0.25 0.75
// expect: 0.75 0.25
// expect-arg: 1 u8 0 0 0 0 1 200 255 255
// expect-arg: 2 i16 -5 -32768
// expect-arg: 3 1.5 3.0
// expect-arg: 4 0.0 0.5
kernel void k(global float *out, write_only image1d_t line, write_only image2d_t plane,
              read_write image3d_t volume, write_only image2d_depth_t depths,
              image2d_depth_t source) {
    write_imageui(line, 1, (uint4)(1, 200, 300, 0x80000000));
    write_imagei(plane, (int2)(0, 0), -5);
    write_imagei(plane, (int2)(1, 0), -100000);
    write_imagef(volume, (int4)(0, 0, 1, 0), 2 * read_imagef(volume, (int4)0));
    write_imagef(depths, (int2)(1, 0), 0.5f);
    const sampler_t nearest = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    out[0] = read_imagef(source, nearest, (int2)(1, 0));
    out[1] = read_imagef(source, (int2)(0, 0));
}
