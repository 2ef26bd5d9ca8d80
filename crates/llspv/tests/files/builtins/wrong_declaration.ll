; error: the builtin `_Z4fmodff` has no overload `float (float, i32)`
; error: argument 2 is not `T<n>`
target triple = "spir64-unknown-unknown"

declare spir_func float @_Z4fmodff(float, i32)

define spir_func float @f(float %x) {
  %y = call spir_func float @_Z4fmodff(float %x, i32 1)
  ret float %y
}
