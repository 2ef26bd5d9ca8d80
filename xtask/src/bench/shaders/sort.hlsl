// A bitonic sort within a group.
RWStructuredBuffer<uint> keys : register(u0);
groupshared uint sorted[256];

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    sorted[lane] = keys[id.x];
    for (uint run = 2; run <= 256; run *= 2) {
        for (uint reach = run / 2; reach > 0; reach /= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint own = sorted[lane], other = sorted[lane ^ reach];
            GroupMemoryBarrierWithGroupSync();
            bool keepsLess = ((lane & run) == 0) == ((lane & reach) == 0);
            sorted[lane] = keepsLess ? min(own, other) : max(own, other);
        }
    }
    keys[id.x] = sorted[lane];
}
