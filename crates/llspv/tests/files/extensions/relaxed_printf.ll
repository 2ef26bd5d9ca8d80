; stdout: 7 days
; case: with
; flags: --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space
; check: OpExtension "SPV_EXT_relaxed_printf_string_address_space"
; case: without
; A constant format is copied to constant memory.
; check-not: OpExtension
target triple = "spir64-unknown-unknown"

; Other modules can see the format, so it stays in global memory.
@format = addrspace(1) constant [9 x i8] c"%d days\0A\00"

declare spir_func i32 @printf(ptr addrspace(4), ...)

define spir_kernel void @k(ptr addrspace(1) %out) {
  call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)), i32 7)
  ret void
}
