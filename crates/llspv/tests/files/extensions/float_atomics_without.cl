// Without the extensions, each is a loop of compare-exchange.
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// check-not: OpExtension
// global: 64
// arg: 0
// expect: 2016.0 -64.0 -63.0 63.0 32.0
float __attribute__((overloadable)) __spirv_AtomicFAddEXT(global float *, int, int, float);

kernel void k(global atomic_float *out, int order) {
    float id = get_global_id(0);
    atomic_fetch_add(out, id);
    atomic_fetch_sub_explicit(out + 1, 1.0f, order);
    atomic_fetch_min_explicit(out + 2, -id, memory_order_relaxed, memory_scope_device);
    atomic_fetch_max(out + 3, id);
    __spirv_AtomicFAddEXT((global float *)out + 4, 1, 0x210, 0.5f);
}
