// clang makes `llvm.spv.*` of its builtins for SPIR-V. Each work item writes one row: its ids and
// sizes, what its neighbour left in local memory, and what it learns from its sub-group.
// llvm: 22 23
// clang: --target=spirv64 -cl-std=CL2.0
// build: -cl-std=CL2.0
// check: OpGenericCastToPtrExplicit [..] Workgroup
// global: 4
// local: 2
// offset: 10
// expect: 10 0 0 2 2 4 10 11 1 10 2 1 0 2
// expect: 11 1 0 2 2 4 10 10 1 10 2 1 1 2
// expect: 12 0 1 2 2 4 10 13 1 12 2 1 0 2
// expect: 13 1 1 2 2 4 10 12 1 12 2 1 1 2
kernel void k(global int *out) {
  local int shared[2];
  int id = __builtin_spirv_global_invocation_id(0), item = __builtin_spirv_local_invocation_id(0);
  global int *row = out + 14 * (id - __builtin_spirv_global_offset(0));
  row[0] = id;
  row[1] = item;
  row[2] = __builtin_spirv_workgroup_id(0);
  row[3] = __builtin_spirv_workgroup_size(0);
  row[4] = __builtin_spirv_num_workgroups(0);
  row[5] = __builtin_spirv_global_size(0);
  row[6] = __builtin_spirv_global_offset(0);
  shared[item] = id;
  __builtin_spirv_group_barrier();
  row[7] = shared[1 - item];
  generic int *somewhere = shared;
  row[8] = __builtin_spirv_generic_cast_to_ptr_explicit(somewhere, 4) == shared;
  row[9] = __builtin_spirv_subgroup_shuffle(id, 0);
  row[10] = __builtin_spirv_subgroup_ballot(item == 1)[0];
  row[11] = __builtin_spirv_num_subgroups() + __builtin_spirv_subgroup_id();
  row[12] = __builtin_spirv_subgroup_local_invocation_id();
  row[13] = min(__builtin_spirv_subgroup_size(), __builtin_spirv_subgroup_max_size());
}
