// clang: -cl-std=CL2.0
// case: with
// flags: --spirv-ext=+SPV_KHR_uniform_group_instructions
// build: -cl-std=CL2.0
// global: 4
// local: 4
// expect: 24 4 1
// case: without
// error: OpGroupIMulKHR needs the extension SPV_KHR_uniform_group_instructions
#define COLLECTIVE __attribute__((overloadable, convergent)) int
COLLECTIVE work_group_reduce_mul(int);
COLLECTIVE work_group_reduce_xor(int);
COLLECTIVE work_group_reduce_logical_or(int);

kernel void k(global int *out) {
    int x = get_local_id(0) + 1;
    out[0] = work_group_reduce_mul(x);
    out[1] = work_group_reduce_xor(x);
    out[2] = work_group_reduce_logical_or(x == 3);
}
