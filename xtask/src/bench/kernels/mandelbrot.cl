// Escape times, in fixed point so that rounding cannot change them.
kernel void k(global float *steps, global const float *unused) {
    int column = get_global_id(0), row = get_global_id(1);
    int real = column * 48 - 8192, imaginary = row * 32 - 4096, x = 0, y = 0, step = 0;
    for (; step < 200 && x * x + y * y < 4 << 24; step++) {
        int next = ((x * x - y * y) >> 12) + real;
        y = (x * y >> 11) + imaginary;
        x = next;
    }
    steps[row * get_global_size(0) + column] = step;
}
