// The product of two square matrices, in tiles of local memory.
#define TILE 16

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void k(global float *product, global const float *factors) {
    local float left[TILE][TILE], right[TILE][TILE];
    int n = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = factors[row * n + start + x];
        right[y][x] = factors[(n + start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++)
            sum += left[y][i] * right[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[row * n + column] = sum;
}
