// Heights of a terrain, from octaves of value noise.
RWStructuredBuffer<float> heights : register(u0);

float corner(uint2 cell) {
    uint bits = cell.x * 374761393u + cell.y * 668265263u;
    bits = (bits ^ bits >> 13) * 1274126177u;
    return (bits >> 8) / 16777216.0f;
}

float valueNoise(float2 at) {
    uint2 cell = uint2(at);
    float2 t = frac(at);
    t = t * t * (3 - 2 * t);
    float low = lerp(corner(cell), corner(cell + uint2(1, 0)), t.x);
    float high = lerp(corner(cell + uint2(0, 1)), corner(cell + uint2(1, 1)), t.x);
    return lerp(low, high, t.y);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float height = 0;
    [unroll] for (uint octave = 0; octave < 8; octave++)
        height += valueNoise(float2(id.xy) * (1u << octave) / 256) / (2u << octave);
    heights[id.y * 1024 + id.x] = height;
}
