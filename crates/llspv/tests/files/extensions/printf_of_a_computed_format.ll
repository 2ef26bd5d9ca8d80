; error: a format of `printf` outside constant memory needs the extension
; error: `--spirv-ext=+SPV_EXT_relaxed_printf_string_address_space`
target triple = "spir64-unknown-unknown"

declare spir_func i32 @printf(ptr addrspace(1), ...)

define spir_kernel void @k(ptr addrspace(1) %format) {
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format)
  ret void
}
