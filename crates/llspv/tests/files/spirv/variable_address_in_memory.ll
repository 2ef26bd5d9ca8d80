; Memory counts as one place, so the import may or may not get the address that is stored there.
; warning: memory holds the address of a builtin variable, which this call cannot read if it gets it
; imports: elsewhere
target triple = "spir64"

@__spirv_BuiltInWorkDim = external addrspace(1) constant i32

declare spir_func void @elsewhere(ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %first, ptr addrspace(1) %second) {
  store ptr addrspace(1) @__spirv_BuiltInWorkDim, ptr addrspace(1) %first
  %p = load ptr addrspace(1), ptr addrspace(1) %second
  call spir_func void @elsewhere(ptr addrspace(1) %p)
  ret void
}
