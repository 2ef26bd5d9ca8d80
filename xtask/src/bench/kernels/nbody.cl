// The pull of 2,048 bodies on one another.
kernel void k(global float4 *pull, global const float4 *bodies) {
    float4 own = bodies[get_global_id(0)];
    float3 sum = 0;
    for (size_t i = 0; i < get_global_size(0); i++) {
        float3 apart = bodies[i].xyz - own.xyz;
        float squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 0.01f;
        sum += apart * (bodies[i].w / (squared * sqrt(squared)));
    }
    pull[get_global_id(0)] = (float4)(sum / get_global_size(0), 0);
}
