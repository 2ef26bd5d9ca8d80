module asm "nop"
;^ unsupported: `module asm` is not supported

@i = ifunc void (), ptr @resolve
;    ^ unsupported: `ifunc` is not supported
define ptr @resolve() { ret ptr null }

@g = global ptr ptrauth (ptr @g, i32 0)
;               ^ unsupported: `ptrauth` is not supported

define void @f() prefix i32 1 { ret void }
;                ^ unsupported: `prefix` data is not supported

define void @f() prologue { i8 } { i8 1 } { ret void }
;                ^ unsupported: `prologue` data is not supported

define void @f(i32 %x, ptr %p) {
  callbr void asm "", ""() to label %next []
; ^ unsupported: an indirect jump (`callbr`) is not supported
next:
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = add <vscale x 2 x i8> splat (i8 1), poison
;                            ^ unsupported: a scalable vector is not supported
  ret void
}
