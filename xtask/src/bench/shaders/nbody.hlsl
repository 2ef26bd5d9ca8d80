// One step of bodies under gravity.
StructuredBuffer<float4> bodies : register(t0);
RWStructuredBuffer<float4> velocities : register(u1);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 own = bodies[id.x];
    float3 pull = 0;
    for (uint i = 0; i < 4096; i++) {
        float4 other = bodies[i];
        float3 apart = other.xyz - own.xyz;
        float inverse = rsqrt(dot(apart, apart) + 0.01f);
        pull += apart * (other.w * inverse * inverse * inverse);
    }
    velocities[id.x] = velocities[id.x] + float4(pull * 0.001f, 0);
}
