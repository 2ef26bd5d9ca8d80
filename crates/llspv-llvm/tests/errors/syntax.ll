kernel void k() {}
;^ invalid: expected a top-level definition, found `kernel`

target cpu = "x"
;      ^ invalid: expected `triple` or `datalayout`, found `cpu`

target datalayout = "e-i64:7"
;                   ^ invalid: malformed data layout item `i64:7`

source_filename = "open
;                 ^ invalid: the file ends before this string is closed

@g = global i8 0 /* open
;                ^ invalid: the file ends before this comment is closed

define void @f() {
;                ^ invalid: the file ends before this `{` is closed
  ret void

@g = variable i8 0
;    ^ invalid: expected `global`, `constant` or `alias`, found `variable`

@g = global i8 0 1
;                ^ invalid: expected a top-level definition, found `1`

@g = global i8 0, aligned 4
;                 ^ invalid: expected a property such as `align` or `section`, found `aligned`

@g = global i8 0, align 3
;                       ^ invalid: an alignment is a power of two, 4294967296 at most

@g = global int 0
;           ^ invalid: expected a type, found `int`

@g = global [2 i8] zeroinitializer
;              ^ invalid: expected `x`, found `i8`

declare void @f(i8 %a %b)
;                     ^ invalid: expected `,` or `)`, found `%b`

declare void @f() memory(all)
;                        ^ invalid: expected `none`, `read`, `write` or `readwrite`, found `all`

define void @f(i32 %x, ptr %p) {
  %y = add i32 %x %x
;                 ^ invalid: expected `,`, found `%x`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = add exact i32 %x, 1
;          ^ invalid: expected a type, found `exact`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = icmp oeq i32 %x, 1
;           ^ invalid: expected a condition such as `eq`, found `oeq`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = zext i32 %x, i64
;                 ^ invalid: expected `to`, found `,`
  ret void
}

define void @f(i32 %x, ptr %p) {
  fence strong
;       ^ invalid: expected an ordering such as `seq_cst`, found `strong`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = atomicrmw mul ptr %p, i32 1 seq_cst
;                ^ invalid: expected an atomic operation such as `add`, found `mul`
  ret void
}

define void @f(i32 %x, ptr %p) {
  call void @f(i32 %x, ptr %p)
  teleport
; ^ invalid: expected an instruction, found `teleport`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = teleport i32 %x
;      ^ invalid: expected an instruction, found `teleport`; the file was written by clang version 99
  ret void
}
!llvm.ident = !{!0}
!0 = !{!"clang version 99"}

define void @f(i32 %x, ptr %p) {
  %y = add i32 %x, 1
next:
;^ invalid: expected an instruction, found `next`; a block ends with a terminator, such as `br` or `ret`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = store i32 %x, ptr %p
; ^ invalid: an instruction that gives no value cannot have a name
  ret void
}

!opencl.version = !{!0}
!0 = !{i32 1 i32 2}
;            ^ invalid: expected `,` or `}`, found `i32`
