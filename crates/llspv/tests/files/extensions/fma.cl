// Intel's runtime does not have the extension.
// flags: --spirv-ext=+SPV_KHR_fma
// check: OpCapability FMAKHR
// check: OpFmaKHR
// check: OpFmaKHR
kernel void k(global float *out) {
    out[0] = fma(out[0], out[1], out[2]);
    out[1] = __builtin_fmaf(out[0], out[1], out[2]);
}
