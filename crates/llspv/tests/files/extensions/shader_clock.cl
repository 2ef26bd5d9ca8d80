// case: with
// flags: --spirv-ext=+SPV_KHR_shader_clock
// check: OpReadClockKHR %ulong %uint_1
// check: OpReadClockKHR %v2uint %uint_3
// case: without
// error: OpReadClockKHR needs the extension SPV_KHR_shader_clock
ulong __attribute__((overloadable)) clock_read_device(void);
uint2 __attribute__((overloadable)) clock_read_hilo_sub_group(void);

kernel void k(global ulong *out) {
    out[0] = clock_read_device();
    out[1] = as_ulong(clock_read_hilo_sub_group());
}
