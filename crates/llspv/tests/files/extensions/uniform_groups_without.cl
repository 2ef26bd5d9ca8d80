// error: OpGroupIMulKHR needs the extension SPV_KHR_uniform_group_instructions
// clang: -cl-std=CL2.0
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
