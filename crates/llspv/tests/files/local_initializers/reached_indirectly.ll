; One kernel reaches the variable through a pointer that it is given, and the other through an import
; that may call back.
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; imports: elsewhere
; check-count: 2 %llspv_initialize_0 %
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 10
@slot = internal addrspace(1) global ptr null

define spir_func void @clear() {
  store volatile i32 0, ptr addrspace(3) @count
  ret void
}

define internal spir_func void @publish() {
  store ptr @clear, ptr addrspace(1) @slot
  ret void
}

define spir_kernel void @through_pointer() {
  %function = load ptr, ptr addrspace(1) @slot
  call spir_func void %function()
  ret void
}

define spir_kernel void @through_import() {
  call spir_func void @elsewhere()
  ret void
}

declare spir_func void @elsewhere()
