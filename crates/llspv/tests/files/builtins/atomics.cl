// check: OpCapability Int64Atomics
// arg: buffer i64 0xffffffff 5
// arg: buffer 1.5
// init: 0 0 0 0 0 -1 -1 0 0 3 3
// global: 8
// local: 4
// expect: 28 -28 8 -8 -4 0 0xffffff00 0xff 4 9 3 12
// expect-arg: 1 i64 0x100000007 -1
// expect-arg: 2 2.5
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void k(global int *out, global long *wide, global float *real) {
    local int count;
    int id = get_global_id(0);
    atomic_add(out, id);
    atom_sub(out + 1, id);
    atomic_inc(out + 2);
    atomic_dec(out + 3);
    atomic_min(out + 4, id - 4);
    atomic_min((global uint *)out + 5, id - 4);
    atomic_and(out + 6, ~(1 << id));
    atomic_or(out + 7, 1 << id);
    atomic_max(out + 8, id - 3);
    atomic_cmpxchg(out + 9, 3, 9);
    atomic_cmpxchg(out + 10, 9, 4);
    atom_inc(wide);
    atom_max((global ulong *)wide + 1, id - 1L);
    atomic_xchg(real, 2.5f);
    if (get_local_id(0) == 0) count = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) atomic_add(out + 11, count);
}
