// Marches a ray through a field of spheres, and shades what it hits.
RWStructuredBuffer<float> shades : register(u0);

float field(float3 at) { return min(length(frac(at) - 0.5f) - 0.2f, at.y + 1); }

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 ray = normalize(float3(float2(id.xy) / 512 - 1, 1)), at = 0;
    for (uint i = 0; i < 128; i++) {
        float gap = field(at);
        if (gap < 0.001f)
            break;
        at += ray * gap;
    }
    float2 nudge = float2(0.001f, 0);
    float3 slope = float3(field(at + nudge.xyy), field(at + nudge.yxy), field(at + nudge.yyx)) - field(at);
    shades[id.y * 1024 + id.x] = saturate(dot(normalize(slope), float3(0.6f, 0.8f, 0))) * exp(-length(at) / 8);
}
