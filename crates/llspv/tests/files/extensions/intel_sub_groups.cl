// ptx-error: the required sub-group size is 4
// no-vulkan: lavapipe has no sub-groups of 4
// flags: --spirv-ext=+SPV_INTEL_subgroups
// clang: -cl-std=CL2.0 -Dcl_intel_subgroups -Dcl_intel_subgroups_short -Xclang -finclude-default-header -cl-no-stdinc
// build: -cl-std=CL2.0
// arg: buffer 10..18
// global: 4
// local: 4
// expect: 3 2 1 0  1 0 3 2  1 2 3 20  23 0 1 2  14 15 16 17 10 11 12 13  6 6 6 6
kernel __attribute__((intel_reqd_sub_group_size(4))) void k(global uint *out, global uint *in) {
    uint id = get_sub_group_local_id();
    out[id] = intel_sub_group_shuffle(id, 3 - id);
    out[4 + id] = intel_sub_group_shuffle_xor(id, 1);
    out[8 + id] = intel_sub_group_shuffle_down(id, id + 20, 1);
    out[12 + id] = intel_sub_group_shuffle_up(id + 20, id, 1);
    intel_sub_group_block_write2(out + 16, intel_sub_group_block_read2(in).yx);
    out[24 + id] = intel_sub_group_reduce_add((short)id);
}
