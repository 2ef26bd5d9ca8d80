; error: OpFunctionPointerCallINTEL needs the extension SPV_INTEL_function_pointers
; error: `--spirv-ext=+SPV_INTEL_function_pointers`
target triple = "spir64-unknown-unknown"

define spir_func void @f(ptr %callee) {
  call spir_func void %callee()
  ret void
}
