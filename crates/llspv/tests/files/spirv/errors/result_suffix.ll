; error: the suffix of the name does not fit
target triple = "spir64"

define spir_func void @f(float %x) {
  call spir_func i32 @__spirv_ConvertFToS_Rlong(float %x)
  ret void
}

declare spir_func i32 @__spirv_ConvertFToS_Rlong(float)
