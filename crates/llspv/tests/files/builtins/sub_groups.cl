// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// ptx-error: the required sub-group size is 4
// no-vulkan: lavapipe has no sub-groups of 4
// global: 8
// local: 8
// expect: 4 2 1 2  22 7 0 1  0 4 9 15
// kernel: non_uniform
// global: 8
// local: 8
// expect: 1 0xa 2 1 3 0  10 8 2  1 0 3 2  0 1 3 7
#define KERNEL kernel __attribute__((intel_reqd_sub_group_size(4))) void

KERNEL k(global int *out) {
    int id = get_global_id(0);
    int sum = sub_group_reduce_add(id), last = sub_group_broadcast(id, 3);
    int every = sub_group_all(id > 4), some = sub_group_any(id > 4);
    int before = sub_group_scan_exclusive_add(id);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    if (id == 6) {
        vstore4((int4)(get_sub_group_size(), get_num_sub_groups(), get_sub_group_id(),
                       get_sub_group_local_id()), 0, out);
        vstore4((int4)(sum, last, every != 0, some != 0), 1, out);
    }
    if (id >= 4) out[4 + id] = before;
}

KERNEL non_uniform(global int *out) {
    int id = get_global_id(0);
    if (id >= 4) return;
    uint4 odd = sub_group_ballot(id & 1);
    int same = sub_group_non_uniform_all_equal(id);
    int sum = sub_group_non_uniform_reduce_add(id + 1);
    int product = sub_group_non_uniform_reduce_mul(id % 2 + 1) * 2;
    int pair = sub_group_clustered_reduce_max(id + 1, 2);
    out[9 + id] = sub_group_shuffle_xor(id, 1);
    out[13 + id] = sub_group_non_uniform_scan_exclusive_or(1 << id);
    if (sub_group_elect()) {
        out[0] = id + 1, out[1] = odd.x, out[2] = sub_group_ballot_bit_count(odd);
        out[3] = sub_group_ballot_find_lsb(odd), out[4] = sub_group_ballot_find_msb(odd);
        out[5] = same, out[6] = sum, out[7] = product, out[8] = pair;
    }
}
