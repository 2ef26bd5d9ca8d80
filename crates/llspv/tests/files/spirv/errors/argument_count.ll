; error: not `void(Scope, Scope, MemorySemantics)`: it takes 3 arguments
target triple = "spir64"

define spir_func void @f() {
  call spir_func void @__spirv_ControlBarrier(i32 2)
  ret void
}

declare spir_func void @__spirv_ControlBarrier(i32)
