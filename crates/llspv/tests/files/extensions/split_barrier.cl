// case: with
// Intel's runtime for CPUs does not have the extension.
// flags: --spirv-ext=+SPV_INTEL_split_barrier
// check: OpControlBarrierArriveINTEL %uint_2 %uint_2 %uint_260
// check: OpControlBarrierWaitINTEL %uint_2 %uint_2 %uint_258
// check: OpControlBarrierArriveINTEL %uint_2 %uint_2 %uint_516
// check: OpControlBarrierWaitINTEL %uint_2 %uint_2 %uint_514
// case: without
// check: OpControlBarrier
// check: OpControlBarrier
// global: 4
// local: 4
// expect: 13 12 11 10  20 21 22 23
#define BARRIER __attribute__((overloadable, convergent)) void
BARRIER intel_work_group_barrier_arrive(uint);
BARRIER intel_work_group_barrier_wait(uint);
BARRIER __spirv_ControlBarrierArriveINTEL(int, int, int);
BARRIER __spirv_ControlBarrierWaitINTEL(int, int, int);

kernel void k(global int *out) {
    local int shared[4];
    int id = get_local_id(0);
    shared[id] = 10 + id;
    intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
    out[id] = shared[3 - id];
    __spirv_ControlBarrierArriveINTEL(2, 2, 0x204);
    __spirv_ControlBarrierWaitINTEL(2, 2, 0x202);
    out[4 + id] = out[3 - id] + 10;
}
