// A CPU cannot show which scope and semantics were asked for.
// clang: -cl-std=CL2.0
// levels: O2
// check: OpControlBarrier %uint_2 %uint_2 %uint_272
// check: OpControlBarrier %uint_2 %uint_1 %uint_2576
// check: OpControlBarrier %uint_3 %uint_3 %uint_0
// check: OpMemoryBarrier %uint_2 %uint_514
// check: OpMemoryBarrier %uint_0 %uint_260
// check: OpAtomicIAdd [..] %uint_1 %uint_0 %uint_7
// check: OpAtomicIAdd [..] %uint_1 %uint_784 %uint_7
// check: OpAtomicIAdd [..] %uint_3 %uint_776 %uint_7
kernel void k(global int *p) {
    barrier(CLK_LOCAL_MEM_FENCE);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE, memory_scope_device);
    sub_group_barrier(0);
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_all_svm_devices);
    atomic_add(p, 7);
    atomic_fetch_add((atomic_int *)p, 7);
    atomic_fetch_add_explicit((atomic_int *)p, 7, memory_order_acq_rel, memory_scope_sub_group);
}
