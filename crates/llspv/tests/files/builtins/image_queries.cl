// arg: image1d_buffer 9 r f32
// arg: image1d_array 7x2 rgba unorm8
// arg: image2d_array 5x4x3 rgba i16
// arg: image3d 2x3x4 r f32
// expect: 9 7 2 4 3 4  5 4  2 3 4 0  0x10b0 0x10de 0x10b5 0x10d2 0x10d8
kernel void k(global int *out, image1d_buffer_t buffer, image1d_array_t lines,
              write_only image2d_array_t planes, image3d_t volume) {
    *out++ = get_image_width(buffer), *out++ = get_image_width(lines);
    *out++ = get_image_array_size(lines), *out++ = get_image_height(planes);
    *out++ = get_image_array_size(planes), *out++ = get_image_depth(volume);
    vstore2(get_image_dim(planes), 0, out);
    vstore4(get_image_dim(volume), 0, out + 2);
    out += 6;
    *out++ = get_image_channel_order(buffer), *out++ = get_image_channel_data_type(buffer);
    *out++ = get_image_channel_order(lines), *out++ = get_image_channel_data_type(lines);
    *out++ = get_image_channel_data_type(planes);
}
