// Prefix sums within a group.
RWStructuredBuffer<uint> values : register(u0);
groupshared uint sums[256];

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    sums[lane] = values[id.x];
    for (uint reach = 1; reach < 256; reach *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint earlier = lane >= reach ? sums[lane - reach] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[lane] += earlier;
    }
    values[id.x] = sums[lane];
}
