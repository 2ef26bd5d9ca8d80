// An image and a sampler are chosen at run time, and a volume is sampled without normalized coordinates,
// which Vulkan itself cannot do.
// arg: image2d 2x1 r f32 1.0 2.0
// arg: image2d 2x1 r f32 10.0 20.0
// arg: image3d 2x1x2 r f32 1.0 2.0 3.0 4.0
// arg: sampler unnormalized clamp_to_edge linear
// arg: image2d 1x1 rgba i32
// expect: 2.0 15.0 4.0 3.5 1.5 i32 0x10b0 0x10de 2
// expect-arg: 5 1 -2 3 4
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float fetch(read_only image2d_t image, sampler_t sampler) {
  return read_imagef(image, sampler, (float2)(1, 0.5f)).x;
}

kernel void k(global float *out, read_only image2d_t a, read_only image2d_t b, read_only image3d_t volume,
              sampler_t linear, write_only image2d_t target) {
  for (int i = 0; i < 2 + out[20]; i++) out[i] = i ? fetch(b, linear) : fetch(a, nearest);
  out[2] = read_imagef(volume, nearest, (int4)(1, 0, 1, 0)).x;
  out[3] = read_imagef(volume, linear, (float4)(1, 0.5f, 1.5f, 0)).x;
  out[4] = fetch(a, linear);
  global int *facts = (global int *)out + 5;
  facts[0] = get_image_channel_order(a), facts[1] = get_image_channel_data_type(b);
  facts[2] = get_image_depth(volume);
  write_imagei(target, (int2)0, (int4)(1, -2, 3, 4));
}
