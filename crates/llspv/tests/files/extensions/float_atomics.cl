// flags: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max
// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// global: 4
// expect: 6.0 -6.0 -1.0 2.0
kernel void k(global atomic_float *out) {
    float id = get_global_id(0);
    atomic_fetch_add(out, id);
    atomic_fetch_sub(out + 1, id);
    atomic_fetch_min(out + 2, id - 1);
    atomic_fetch_max(out + 3, id - 1);
}
