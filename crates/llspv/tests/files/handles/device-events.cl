// Old clang casts numbers to events and compares them, and a block keeps its events in a struct.
// llvm: 14 16
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// check-count: 1 OpTypeDeviceEvent
// check-count: 1 OpTypeQueue
// arg: 1
// arg: queue
// expect: 0 1 0 1 1 7
kernel void k(global int *out, int one) {
    clk_event_t events[2] = {CLK_NULL_EVENT, CLK_NULL_EVENT};
    events[one] = create_user_event();
    out[0] = events[1] == CLK_NULL_EVENT;
    out[1] = events[0] == CLK_NULL_EVENT;
    queue_t queue = get_default_queue();
    out[2] = queue == CLK_NULL_QUEUE;
    clk_event_t event = events[one];
    out[3] = is_valid_event(event);
    int (^is_valid)(void) = ^{ return (int)is_valid_event(event); };
    out[4] = is_valid();
    ndrange_t range = ndrange_1D(1);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, range, 1, &event, 0, ^{ out[5] = 7; });
    set_user_event_status(event, CL_COMPLETE);
    release_event(event);
}
