// `kernels/mandelbrot.cl`, for a range of 256 by 256.
RWStructuredBuffer<float> steps : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    int column = id.x, row = id.y;
    int real = column * 48 - 8192, imaginary = row * 32 - 4096, x = 0, y = 0, step = 0;
    for (; step < 200 && x * x + y * y < 4 << 24; step++) {
        int next = ((x * x - y * y) >> 12) + real;
        y = (x * y >> 11) + imaginary;
        x = next;
    }
    steps[row * 256 + column] = step;
}
