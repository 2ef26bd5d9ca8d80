// No driver here has mipmaps or multisampled images.
// clang: -cl-std=CL2.0
// levels: O2
// check: OpCapability ImageMipmap
// check: OpImageSampleExplicitLod [..] Lod %float_2
// check: OpVectorShuffle %v3float
// check: OpImageSampleExplicitLod [..] Grad
// check: OpImageRead [..] Sample %uint_3
// check: OpImageQuerySize %
// check: OpImageQuerySamples
// check: OpImageQueryLevels
kernel void k(global float4 *out, image3d_t levels, image2d_msaa_t samples, sampler_t sampler) {
    out[0] = read_imagef(levels, sampler, (float4)0, 2.0f);
    out[1] = read_imagef(levels, sampler, (float4)0, (float4)1, (float4)2);
    out[2] = read_imagef(samples, (int2)0, 3);
    out[3] = get_image_width(samples);
    out[4] = get_image_num_samples(samples);
    out[5] = get_image_num_mip_levels(levels);
}
