// Events pass through an array, a loop, a choice and the result of a function.
// llvm: 14 16
// check-count: 1 OpTypeEvent
// arg: buffer 1..9
// arg: 3
// expect: 1..9
__attribute__((noinline)) event_t fetch(local int *to, global const int *from, event_t after) {
    return async_work_group_copy(to, from, 1, after);
}

kernel void k(global int *out, global const int *in, int count) {
    local int staged[8];
    event_t events[2];
    event_t chain = async_work_group_copy(staged, in, 1, 0);
    for (int i = 1; i <= count; i++)
        chain = fetch(staged + i, in + i, chain);
    events[count & 1] = chain;
    events[~count & 1] = async_work_group_copy(staged + 4, in + 4, 4, 0);
    wait_group_events(2, events);
    for (int i = 0; i < 8; i++)
        out[i] = staged[i];
}
