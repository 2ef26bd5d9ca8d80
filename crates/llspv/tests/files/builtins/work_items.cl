// A dimension that is out of range has a defined answer, also when it is known only at run time.
// arg: buffer 0 1 2 3 -1
// global: 4 6 2
// local: 2 3 1
// offset: 10 20 30
// expect: 3  13 1 1 10 4 2 2  25 2 1 20 6 3 2  31 0 1 30 2 1 2
//   0 0 0 0 1 1 1  0 0 0 0 1 1 1  0 0 0 0 1 1 1
#define QUERY(d)                                                                                   \
    *out++ = get_global_id(d), *out++ = get_local_id(d), *out++ = get_group_id(d),                 \
    *out++ = get_global_offset(d), *out++ = get_global_size(d), *out++ = get_local_size(d),        \
    *out++ = get_num_groups(d)

kernel void k(global uint *out, global const uint *dimensions) {
    if (get_global_id(0) != 13 || get_global_id(1) != 25 || get_global_id(2) != 31) return;
    *out++ = get_work_dim();
    for (int i = 0; i < 5; i++) QUERY(dimensions[i]);
    QUERY(3);
}
