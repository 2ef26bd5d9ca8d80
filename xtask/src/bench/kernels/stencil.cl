// Sums of five-point stencils of growing reach. Only `restrict` lets the sum stay in a register.
#define REACH 32

kernel void k(global float *restrict out, global const float *restrict in) {
    int width = get_global_size(0) + 2 * REACH;
    int at = (get_global_id(1) + REACH) * width + get_global_id(0) + REACH;
    out[at] = 0;
    for (int r = 1; r <= REACH; r++)
        out[at] += in[at - r] + in[at + r] + in[at - r * width] + in[at + r * width] - 4 * in[at];
}
