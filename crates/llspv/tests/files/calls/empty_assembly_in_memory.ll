; An output that goes through memory gets the input that is tied to it, as for `asm("" : "=rm"(y) : "0"(x))`.
; arg: 7
; expect: 7
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = alloca i32
  store i32 1, ptr %y
  call void asm "", "=*rm,0"(ptr elementtype(i32) %y, i32 %x)
  %value = load i32, ptr %y
  store i32 %value, ptr addrspace(1) %out
  ret void
}
