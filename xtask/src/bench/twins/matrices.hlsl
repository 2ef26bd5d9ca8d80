// `kernels/matrices.cl`, for a range of 256 by 256.
#define TILE 16
RWStructuredBuffer<float> product : register(u0);
StructuredBuffer<float> factors : register(t1);
groupshared float left[TILE][TILE], right[TILE][TILE];

[numthreads(TILE, TILE, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 local : SV_GroupThreadID) {
    int n = 256, column = id.x, row = id.y, x = local.x, y = local.y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = factors[row * n + start + x];
        right[y][x] = factors[(n + start + y) * n + column];
        GroupMemoryBarrierWithGroupSync();
        for (int i = 0; i < TILE; i++)
            sum += left[y][i] * right[i][x];
        GroupMemoryBarrierWithGroupSync();
    }
    product[row * n + column] = sum;
}
