// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// llvm: 14 16 19 22
// check: %__k_block_invoke_kernel = OpFunction
// check: OpFunctionParameter %_ptr_Generic_uchar
// arg: 100
// arg: queue
// expect: 0 0 0 1  100 101 102  10 20 2 4 1 2  7 9
// kernel: events
// expect: 1 42
kernel void k(global int *out, int base) {
    queue_t queue = get_default_queue();
    int flags = CLK_ENQUEUE_FLAGS_WAIT_KERNEL;
    void (^count)(void) = ^{ out[4 + get_global_id(0)] = base + get_global_id(0); };
    out[0] = enqueue_kernel(queue, flags, ndrange_1D(3), count);

    size_t offset[] = {10, 20}, all[] = {2, 4}, group[] = {1, 2};
    out[1] = enqueue_kernel(queue, flags, ndrange_2D(offset, all, group), ^{
        for (int d = 0; d < 2; d++) {
            out[7 + d] = get_global_offset(d);
            out[9 + d] = get_global_size(d);
            out[11 + d] = get_local_size(d);
        }
    });

    out[2] = enqueue_kernel(queue, flags, ndrange_1D(2, 2), ^(local void *a, local void *b) {
        local int *first = a, *second = b;
        int id = get_local_id(0);
        first[id] = 3 + id, second[id] = 3 + id;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[13 + id] = first[0] + second[1] + 2 * id;
    }, 8u, 8u);
    out[3] = get_kernel_work_group_size(count) > 0;
}

global long times[2];

// The second block waits for the first, through a marker, and the first for a user event.
kernel void events(global int *out) {
    queue_t queue = get_default_queue();
    int flags = CLK_ENQUEUE_FLAGS_WAIT_KERNEL;
    clk_event_t start = create_user_event(), first, marker;
    out[0] = is_valid_event(start);
    enqueue_kernel(queue, flags, ndrange_1D(1), 1, &start, &first, ^{ out[1] = 6; });
    enqueue_marker(queue, 1, &first, &marker);
    enqueue_kernel(queue, flags, ndrange_1D(1), 1, &marker, NULL, ^{ out[1] *= 7; });
    capture_event_profiling_info(first, CLK_PROFILING_COMMAND_EXEC_TIME, times);
    retain_event(start);
    set_user_event_status(start, CL_COMPLETE);
    release_event(start);
    release_event(start);
    release_event(first);
    release_event(marker);
}
