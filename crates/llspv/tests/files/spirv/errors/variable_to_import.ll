; An import would read from memory, where a builtin variable is not.
; error: this call cannot read a builtin variable by its address
target triple = "spir64"

@__spirv_BuiltInWorkDim = external addrspace(1) constant i32

declare spir_func void @elsewhere(ptr addrspace(1))

define spir_kernel void @k() {
  call spir_func void @elsewhere(ptr addrspace(1) @__spirv_BuiltInWorkDim)
  ret void
}
