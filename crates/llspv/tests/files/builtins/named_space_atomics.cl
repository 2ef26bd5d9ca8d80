// Without the generic address space, what is expected may be in any named one.
// clang: -cl-std=CL3.0 -Xclang -cl-ext=-all,+__opencl_c_int64
// check-not: GenericPointer
// init: 4 3
// expect: 8 4 0 1 0 8
#define EXCHANGE(expected)                                                                         \
    atomic_compare_exchange_strong_explicit((global atomic_int *)out, expected, 8,                 \
                                            memory_order_relaxed, memory_order_relaxed,            \
                                            memory_scope_work_group)

kernel void k(global int *out) {
    out[2] = EXCHANGE(out + 1);
    out[3] = EXCHANGE(out + 1);
    int expected = 0;
    out[4] = EXCHANGE(&expected);
    out[5] = expected;
}
