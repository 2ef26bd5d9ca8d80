// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// global: 2 2
// local: 2 2
// expect: 2 -1 0 2.0 0 1 1  -1 -1 0 2  0 -1 -1 0
kernel void k(global int *out) {
    int value = get_local_linear_id() - 1;
    out[0] = work_group_reduce_add(value);
    out[1] = work_group_reduce_min(value);
    out[2] = work_group_reduce_min((uint)value);
    out[3] = as_int(work_group_reduce_max((float)value));
    out[4] = work_group_all(value);
    out[5] = work_group_any(value == 2);
    out[6] = work_group_broadcast(value, 0, 1);
    out[7 + get_global_linear_id()] = work_group_scan_inclusive_add(value);
    out[11 + get_global_linear_id()] = work_group_scan_exclusive_add(value);
}
