// Rounds of additions, rotations and exclusive ors on a private state, with unrolling hints.
static void mix(uint *state, int a, int b, int c, int d) {
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 16u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 12u);
    state[a] += state[b], state[d] = rotate(state[d] ^ state[a], 8u);
    state[c] += state[d], state[b] = rotate(state[b] ^ state[c], 7u);
}

kernel void k(global float *digests, global const uint *words) {
    uint state[16], digest = 0;
#pragma unroll
    for (int i = 0; i < 16; i++)
        state[i] = words[get_global_id(0) * 16 + i];
#pragma unroll 2
    for (size_t round = 0; round < get_local_size(0); round++) {
#pragma unroll
        for (int i = 0; i < 8; i++)
            mix(state, i % 4, 4 + (i + i / 4) % 4, 8 + (i + i / 4 * 2) % 4, 12 + (i + i / 4 * 3) % 4);
    }
#pragma unroll
    for (int i = 0; i < 16; i++)
        digest ^= state[i];
    digests[get_global_id(0)] = digest % 509;
}
