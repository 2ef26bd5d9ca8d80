// One small kernel that calls a few math functions, which libclc defines.

kernel void k(global float *waves, float phase) {
    size_t i = get_global_id(0);
    float x = waves[i];
    waves[i] = exp(-x) * sin(x + phase) + pow(x, phase) * atan2(x, phase) + log1p(x);
}
