// llvm: 14 16 22
// arg: buffer 0..16
// global: 2
// local: 2
// expect: 0 1 6 7 12 13
kernel void k(global int2 *out, global const int2 *in) {
    local int2 tile[3];
    prefetch(in, 8);
    event_t event = async_work_group_strided_copy(tile, in, 3, 3, 0);
    wait_group_events(1, &event);
    event = async_work_group_copy(out, tile, 3, 0);
    wait_group_events(1, &event);
}
