; error: the builtin `_Z16__spirv_ocl_fmaxfi` has no overload `float (float, i32)`
; error: call spir_func float @_Z16__spirv_ocl_fmaxfi(float %x, i32 1)
; error: not `T<n>(T<n>, T<n>) for floats`: argument 2 is not `T<n>`
; error: not `T<n>(T<n>, T) for floats`: argument 2 is not `T`
target triple = "spir64"

define spir_func void @f(float %x) {
  call spir_func float @_Z16__spirv_ocl_fmaxfi(float %x, i32 1)
  ret void
}

declare spir_func float @_Z16__spirv_ocl_fmaxfi(float, i32)
