; flags: --spirv-ext=+all
; error: OpSubgroupShuffleINTEL lacks an argument for its operand `InvocationId`
target triple = "spir64"

define spir_func void @f() {
  call spir_func i32 @__spirv_SubgroupShuffleINTEL(i32 1)
  ret void
}

declare spir_func i32 @__spirv_SubgroupShuffleINTEL(i32)
