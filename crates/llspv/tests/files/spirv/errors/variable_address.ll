; error: a builtin variable can only be loaded from
target triple = "spir64"

@__spirv_BuiltInWorkDim = external addrspace(1) global i32

define spir_func void @f() {
  store i32 1, ptr addrspace(1) @__spirv_BuiltInWorkDim
  ret void
}
