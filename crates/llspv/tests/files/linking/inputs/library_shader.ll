; Defines HLSL's `int twice(int)`.
define spir_func i32 @_Z5twicei(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
