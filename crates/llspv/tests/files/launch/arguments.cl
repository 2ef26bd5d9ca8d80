// Buffers, scalars, vectors and local memory reach the kernel.
// arg: buffer 0.5 1.5 2.5 3.5
// arg: i64 0x100000002
// arg: i16 1 -2
// arg: local 16
// global: 4
// local: 4
// expect: 4 3 2 1
// expect-arg: 1 f32 1 3 5 7
kernel void k(global int *out, global float *data, long wide, short2 pair, local int *scratch) {
    size_t id = get_local_id(0);
    scratch[id] = id + (wide >> 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = scratch[3 - id] * pair.x;
    data[id] *= -pair.y;
}
