; warning: the addresses of functions become numbers, which no other module can call
; imports: register
target triple = "spir64"

declare spir_func void @register(ptr)

define internal spir_func void @callback() {
  ret void
}

define spir_kernel void @k() {
  call spir_func void @register(ptr @callback)
  ret void
}
