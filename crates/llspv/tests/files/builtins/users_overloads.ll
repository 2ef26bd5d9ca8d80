; A builtin's name is the user's with other parameters, in a namespace, unmangled, or with a body.
; A declaration that fits no overload does no harm until it is called.
; imports: _Z3sini _ZN2ns3cosEf tan
; check-not: OpExtInst
target triple = "spir64-unknown-unknown"

declare spir_func i32 @_Z3sini(i32)
declare spir_func float @_ZN2ns3cosEf(float)
declare spir_func float @tan(float)
declare spir_func i8 @_Z4sqrtf(i64)

define spir_func float @_Z3expf(float %x) {
  ret float %x
}

define spir_func float @f(i32 %n, float %x) {
  %a = call spir_func i32 @_Z3sini(i32 %n)
  %b = call spir_func float @_ZN2ns3cosEf(float %x)
  %c = call spir_func float @tan(float %b)
  %d = call spir_func float @_Z3expf(float %c)
  ret float %d
}
