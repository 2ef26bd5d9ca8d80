// Exposure, a filmic curve and a vignette, packed into bytes.
StructuredBuffer<float4> light : register(t0);
RWStructuredBuffer<uint> pixels : register(u1);

float3 filmic(float3 x) { return saturate(x * (2.5f * x + 0.03f) / (x * (2.4f * x + 0.6f) + 0.14f)); }

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint at = id.y * 1024 + id.x;
    float4 texel = light[at];
    float3 colour = texel.xyz * exp2(texel.w);
    float grey = dot(colour, float3(0.2126f, 0.7152f, 0.0722f));
    colour = filmic(lerp(float3(grey, grey, grey), colour, float3(1.1f, 1.1f, 1.1f)));
    colour *= 1 - smoothstep(0.4f, 0.8f, length(float2(id.xy) / 1024 - 0.5f));
    uint3 bytes = uint3(pow(colour, float3(0.4545f, 0.4545f, 0.4545f)) * 255 + 0.5f);
    pixels[at] = bytes.x | bytes.y << 8 | bytes.z << 16;
}
