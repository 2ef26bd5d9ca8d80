// case: with
// flags: --spirv-ext=+SPV_INTEL_subgroups
// check: OpSubgroupImageBlockReadINTEL %v2ushort
// check: OpSubgroupImageBlockWriteINTEL
// case: without
// error: OpSubgroupImageBlockReadINTEL needs the extension SPV_INTEL_subgroups
#define OVERLOAD __attribute__((overloadable, convergent))
ushort2 OVERLOAD intel_sub_group_block_read_us2(read_only image2d_t, int2);
void OVERLOAD intel_sub_group_block_write_us2(write_only image2d_t, int2, ushort2);

kernel void k(read_only image2d_t from, write_only image2d_t to) {
    intel_sub_group_block_write_us2(to, 0, intel_sub_group_block_read_us2(from, 0));
}
