// flags: --target-env opencl1.2
// spirv-val: --target-env opencl1.2
// check: OpImageQuerySize
kernel void k(read_only image1d_buffer_t a, read_only image3d_t b, write_only image2d_array_t c) {
  const sampler_t nearest = CLK_FILTER_NEAREST;
  write_imagef(c, get_image_width(a), read_imagef(a, 0) + read_imagef(b, nearest, (int4)0));
}
