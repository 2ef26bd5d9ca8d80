; error: argument 2 of OpGroupIAdd (Operation) must be a constant integer
target triple = "spir64"

define spir_func void @f(i32 %how) {
  call spir_func i32 @__spirv_GroupIAdd(i32 2, i32 %how, i32 1)
  ret void
}

declare spir_func i32 @__spirv_GroupIAdd(i32, i32, i32)
