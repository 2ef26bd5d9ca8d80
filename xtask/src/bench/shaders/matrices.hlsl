// The product of two matrices of 512 by 512, in tiles of shared memory.
StructuredBuffer<float> left : register(t0);
StructuredBuffer<float> right : register(t1);
RWStructuredBuffer<float> product : register(u2);
groupshared float leftTile[256], rightTile[256];

[numthreads(16, 16, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 inTile : SV_GroupThreadID, uint lane : SV_GroupIndex) {
    float sum = 0;
    for (uint start = 0; start < 512; start += 16) {
        leftTile[lane] = left[id.y * 512 + start + inTile.x];
        rightTile[lane] = right[(start + inTile.y) * 512 + id.x];
        GroupMemoryBarrierWithGroupSync();
        [unroll] for (uint i = 0; i < 16; i++)
            sum += leftTile[inTile.y * 16 + i] * rightTile[i * 16 + inTile.x];
        GroupMemoryBarrierWithGroupSync();
    }
    product[id.y * 512 + id.x] = sum;
}
