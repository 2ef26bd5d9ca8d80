; error: a specialization constant's id and default must be constants
target triple = "spir64"

define spir_func void @f(i32 %id) {
  call spir_func i32 @__spirv_SpecConstant(i32 %id, i32 1)
  ret void
}

declare spir_func i32 @__spirv_SpecConstant(i32, i32)
