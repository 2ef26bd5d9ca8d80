// flags: --spirv-ext=+SPV_EXT_optnone
// levels: O0
// check: OpExtension "SPV_EXT_optnone"
// check: OpFunction %void DontInline|OptNoneEXT
// expect: 3
kernel void k(global int *out) { *out = 3; }
