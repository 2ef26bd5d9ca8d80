// A separable blur of one row, through shared memory.
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> blurred : register(u1);
groupshared float4 row[64 + 16];

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    row[lane] = source[id.x];
    if (lane < 16)
        row[lane + 64] = source[id.x + 64];
    GroupMemoryBarrierWithGroupSync();
    float4 sum = 0;
    float total = 0;
    for (int i = 0; i <= 16; i++) {
        float weight = exp(-(i - 8) * (i - 8) / 32.0f);
        sum += row[lane + i] * weight;
        total += weight;
    }
    blurred[id.x] = sum / total;
}
