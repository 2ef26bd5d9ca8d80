; error: llspv does not make OpPhi from a call
target triple = "spir64"

define spir_func void @f() {
  call spir_func i32 @__spirv_Phi(i32 1)
  ret void
}

declare spir_func i32 @__spirv_Phi(i32)
