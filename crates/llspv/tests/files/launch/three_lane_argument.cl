// Enough work items for the driver to vectorise the call.
// arg: buffer 0..256
// global: 64
// local: 64
// expect: 1*64
__attribute__((noinline)) int same(global const int3 *place, int3 value) {
    return all(*place == value);
}

kernel void k(global int *out, global const int3 *in) {
    size_t id = get_global_id(0);
    out[id] = same(in + id, in[id]);
}
