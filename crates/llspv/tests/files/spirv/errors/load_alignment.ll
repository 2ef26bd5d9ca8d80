; error: the alignment of OpLoad must be a power of two
target triple = "spir64"

declare spir_func i32 @__spirv_Load(ptr addrspace(1), i32, i32)

define spir_func i32 @f(ptr addrspace(1) %p) {
  %x = call spir_func i32 @__spirv_Load(ptr addrspace(1) %p, i32 2, i32 3)
  ret i32 %x
}
