// A convolution over a flat range. The optimiser puts a `freeze` before the quotient and remainder.
kernel void k(global float *restrict out, global const float *restrict in) {
    int taps = get_local_size(0) / 4, width = get_local_size(0) * 4;
    int id = get_global_id(0), y = id / width, x = id % width;
    float sum = 0;
    for (int j = 0; j < taps; j++)
        for (int i = 0; i < taps; i++)
            sum += in[(y + j) * (width + taps) + x + i] * in[j * taps + i];
    out[id] = sum;
}
