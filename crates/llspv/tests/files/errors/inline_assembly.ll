; error: inline assembly is not supported
; error: INPUT:7:3
; error: 7 |   call void asm sideeffect "nop", ""()
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  call void asm sideeffect "nop", ""()
  ret void
}
