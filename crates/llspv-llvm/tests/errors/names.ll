@g = global ptr @missing
;               ^ invalid: `@missing` is not defined

@g = global ptr @"\1B[2J"
;               ^ invalid: `@\x1b[2J` is not defined

@g = global i8 0
declare void @g()
;            ^ invalid: `@g` is defined twice

@g = external global %missing
;                    ^ invalid: `%missing` is not a defined type

%t = type {}
%t = type {}
;^ invalid: `%t` is defined twice

%a = type { %b }
%b = type { [1 x %a] }
;                ^ invalid: `%a` contains itself

!0 = !{}
!0 = !{}
;^ invalid: `!0` is defined twice

define void @f(i32 %x, ptr %p) {
  store i32 %x, ptr %p, !nontemporal !7
;                                    ^ invalid: `!7` is not defined
  ret void
}

define void @f(i32 %x, ptr %p) {
  call void @missing()
;           ^ invalid: `@missing` is not defined
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = add i32 %x, %z
;                  ^ invalid: `%z` is not defined
  ret void
}

define void @f(i32 %x, ptr %p) {
  br label %nowhere
;          ^ invalid: `%nowhere` is not defined
  ret void
}

define void @f(i32 %x, ptr %p) {
  %x = add i32 1, 2
; ^ invalid: `%x` is defined twice
  ret void
}

define void @f(i32 %x, ptr %p) {
  %2 = add i32 1, 2
  %1 = add i32 1, 2
; ^ invalid: expected a name numbered 3 or higher, found 1
  ret void
}

define void @g(i8 %only) { ret void }
define void @f(i32 %x, ptr %p) {
  %y = add i8 %only, 1
;             ^ invalid: `%only` is not defined
  ret void
}

@g = global ptr blockaddress(@f, %x)
;                                ^ invalid: `%x` is not a block of that function
define void @f(i32 %x) { ret void }
