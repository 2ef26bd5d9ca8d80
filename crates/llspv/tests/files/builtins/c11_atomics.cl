// A failed exchange updates what was expected, wherever that is. Orders may be variables.
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// llvm: 14 22
// arg: buffer
// arg: 5
// arg: 2
// expect: 5 7 0 9 1 9 1 -2 0 1 0  0 1.5 1 2.5
kernel void k(global int *out, global atomic_int *cell, int order, int scope) {
    atomic_init(cell, 5);
    out[0] = atomic_fetch_add_explicit(cell, 2, order, scope);
    out[1] = atomic_exchange_explicit(cell, 9, memory_order_acq_rel);
    int expected = 3;
    out[2] = atomic_compare_exchange_strong(cell, &expected, 1);
    out[3] = expected;
    out[4] = atomic_compare_exchange_strong_explicit(cell, &expected, 1, memory_order_release,
                                                     memory_order_relaxed, memory_scope_device);
    out[5] = expected;
    out[6] = atomic_fetch_min(cell, -2);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
    out[7] = atomic_load_explicit(cell, memory_order_acquire);

    global atomic_flag *flag = (global atomic_flag *)cell + 1;
    out[8] = atomic_flag_test_and_set(flag);
    out[9] = atomic_flag_test_and_set(flag);
    atomic_flag_clear(flag);
    out[10] = atomic_flag_test_and_set_explicit(flag, memory_order_relaxed);

    global atomic_float *real = (global atomic_float *)cell + 2;
    atomic_store(real, 1.5f);
    out[11] = atomic_compare_exchange_strong(real, (global float *)out + 12, 2.5f);
    out[13] = atomic_compare_exchange_strong(real, (global float *)out + 12, 2.5f);
    out[14] = as_int(atomic_load(real));
}
