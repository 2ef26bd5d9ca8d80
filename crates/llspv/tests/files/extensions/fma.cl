// case: with
// Intel's runtime does not have the extension.
// flags: --spirv-ext=+SPV_KHR_fma
// check: OpCapability FMAKHR
// check: OpFmaKHR
// check: OpFmaKHR
// case: without
// `+all` leaves `fma` as every driver has it.
// flags: --spirv-ext=+all
// check-not: OpFmaKHR
// init: 2.0 3.0 4.0
// expect: 10.0 34.0
// case: in-a-group
// flags: --spirv-ext=+khr
// check-not: OpFmaKHR
// case: named-before-a-group
// flags: --spirv-ext=+SPV_KHR_fma,+khr
// check: OpFmaKHR
// case: no-longer-named
// flags: --spirv-ext=+SPV_KHR_fma,-all,+all
// check-not: OpFmaKHR
kernel void k(global float *out) {
    out[0] = fma(out[0], out[1], out[2]);
    out[1] = __builtin_fmaf(out[0], out[1], out[2]);
}
