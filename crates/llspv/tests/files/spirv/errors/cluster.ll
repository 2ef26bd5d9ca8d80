; error: the size of a cluster goes with ClusteredReduce
target triple = "spir64"

define spir_func void @f() {
  call spir_func i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 3, i32 1)
  ret void
}

declare spir_func i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32)
