; error: argument 2 is not `int<n>*`
target triple = "spir64"

define spir_func void @f(float %x, ptr %p) {
  call spir_func float @_Z17__spirv_ocl_frexpfPf(float %x, ptr %p)
  ret void
}

declare spir_func float @_Z17__spirv_ocl_frexpfPf(float, ptr)
