; The constraints name registers of the operand's type, so that type cannot be legalised.
; flags: --spirv-ext=+SPV_INTEL_inline_assembly
; error: inline assembly cannot be used with type `<5 x i32>`
target triple = "spir64"

define spir_func void @f(<5 x i32> %x) {
  call void asm sideeffect "use $0", "rw"(<5 x i32> %x)
  ret void
}
