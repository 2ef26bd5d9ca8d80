// flags: --spirv-ext=+SPV_INTEL_optnone
// levels: O0
// check: OpExtension "SPV_INTEL_optnone"
// check: OpFunction %void DontInline|OptNoneEXT
// expect: 3
kernel void k(global int *out) { *out = 3; }
