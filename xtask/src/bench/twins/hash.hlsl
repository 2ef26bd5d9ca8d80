// `kernels/hash.cl`, for work-groups of 64.
RWStructuredBuffer<float> digests : register(u0);
StructuredBuffer<uint> words : register(t1);

static uint rotate(uint x, uint count) { return x << count | x >> (32 - count); }

static void mix(inout uint state[16], int a, int b, int c, int d) {
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 16u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 12u);
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 8u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 7u);
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint state[16], digest = 0;
    [unroll] for (int i = 0; i < 16; i++)
        state[i] = words[id.x * 16 + i];
    [unroll(2)] for (uint round = 0; round < 64; round++) {
        [unroll] for (int i = 0; i < 8; i++)
            mix(state, i % 4, 4 + (i + i / 4) % 4, 8 + (i + i / 4 * 2) % 4, 12 + (i + i / 4 * 3) % 4);
    }
    [unroll] for (int j = 0; j < 16; j++)
        digest ^= state[j];
    digests[id.x] = digest % 509;
}
