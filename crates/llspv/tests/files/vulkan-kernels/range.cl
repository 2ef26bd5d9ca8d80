// Each way of giving the global offset leads to the same ids.
// global: 4 2
// local: 2 1
// offset: 10 20
// expect: 13 21 10 4 2 2 1 1 2 0 1

// case: specialized
// check: SpecConstantGlobalOffset
// case: pushed
// flags: -global-offset-push-constant
// check: PushConstantGlobalOffset
// case: regions
// flags: -cl-arm-non-uniform-work-group-size
// check: PushConstantRegionOffset
kernel void k(global int *out) {
  if (get_global_id(0) != 13 || get_global_id(1) != 21) return;
  int all[] = {get_global_id(0), get_global_id(1), get_global_offset(0), get_global_size(0),
               get_num_groups(1), get_local_size(0), get_group_id(0), get_local_id(0),
               get_work_dim(), get_global_id(out[20] + 5), get_local_size(out[20] + 5)};
  for (int i = 0; i < 11; i++) out[i] = all[i];
}
