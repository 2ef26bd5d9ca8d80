; error: `--spirv-ext=+SPV_INTEL_subgroups` allows the extension
target triple = "spir64"

define spir_func void @f() {
  call spir_func i32 @__spirv_SubgroupShuffleINTEL(i32 1, i32 1)
  ret void
}

declare spir_func i32 @__spirv_SubgroupShuffleINTEL(i32, i32)
