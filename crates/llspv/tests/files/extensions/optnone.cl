// levels: O0
// expect: 3
// case: ext
// flags: --spirv-ext=+SPV_EXT_optnone
// check: OpExtension "SPV_EXT_optnone"
// case: intel
// flags: --spirv-ext=+SPV_INTEL_optnone
// check: OpExtension "SPV_INTEL_optnone"

// check: OpFunction %void DontInline|OptNoneEXT
kernel void k(global int *out) { *out = 3; }
