; The call does not fit, so it takes the address of a function whose type SPIR-V lacks.
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; error: the type `<2 x ptr>` has no form in SPIR-V
target triple = "spir64"

declare i32 @llvm.vendor.magic(<2 x ptr>)

define spir_func i32 @f(i32 %x) {
  %y = call i32 @llvm.vendor.magic(i32 %x)
  ret i32 %y
}
