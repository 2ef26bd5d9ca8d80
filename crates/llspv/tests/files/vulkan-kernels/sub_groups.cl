// A work-group of 12 has a sub-group of 8 and a short one of 4.
// clang: -cl-std=CL2.0 -Xclang -cl-ext=+all
// global: 12
// local: 12
// expect: 4 8 1 2 38 17 8 9 0xb 66 45
kernel void k(global int *out) {
  int id = get_local_id(0);
  int all[] = {get_sub_group_size(), get_max_sub_group_size(), get_sub_group_id(), get_num_sub_groups(),
               sub_group_reduce_add(id), sub_group_scan_inclusive_add((long)id),
               sub_group_broadcast(id, 0), sub_group_shuffle((char)id, 1), sub_group_ballot(id != 10).x,
               work_group_reduce_add(id), work_group_scan_inclusive_add(id)};
  if (id == 9)
    for (int i = 0; i < 11; i++) out[i] = all[i];
}
