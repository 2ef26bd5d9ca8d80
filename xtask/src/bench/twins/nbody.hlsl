// `kernels/nbody.cl`, for a range of 2,048.
RWStructuredBuffer<float4> pull : register(u0);
StructuredBuffer<float4> bodies : register(t1);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 own = bodies[id.x];
    float3 sum = 0;
    for (uint i = 0; i < 2048; i++) {
        float3 apart = bodies[i].xyz - own.xyz;
        float squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 0.01f;
        sum += apart * (bodies[i].w / (squared * sqrt(squared)));
    }
    pull[id.x] = float4(sum / 2048, 0);
}
