define void @f(i32 %x, ptr %p) {
  %y = add i64 %x, 1
;              ^ invalid: expected a value of type `i64`, found one of type `i32`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = add i64 %z, 1
;              ^ invalid: expected a value of type `i64`, found one of type `i32`
  %z = add i32 1, 1
  ret void
}

define void @f(i32 %x, ptr %p) {
  br label %x
;          ^ invalid: expected a value of type `label`, found one of type `i32`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = extractvalue { i8 } undef, 1
;                   ^ invalid: the indices lead to no member of the type `{ i8 }`
  ret void
}

define void @f(i32 %x, ptr %p) {
  %y = load void, ptr %p
;           ^ invalid: no value can have the type `void`
  ret void
}

@g = addrspace(1) global ptr @g
;                            ^ invalid: expected a value of type `ptr`, found one of type `ptr addrspace(1)`

@g = global [2 x i8] [i8 1]
;                    ^ invalid: expected 2 members for the type `[2 x i8]`, found 1

@g = global [2 x i8] [i8 1, i16 2]
;                           ^ invalid: expected a value of type `i8`, found one of type `i16`

@g = global { i8 } { i8 1, i8 2 }
;                          ^ invalid: there are too many members for the type `{ i8 }`

@g = global [2 x i8] c"abc"
;                    ^ invalid: expected a value of type `[2 x i8]`, found one of type `[3 x i8]`

@g = global i32 ptrtoint (ptr @g to i64)
;               ^ invalid: expected a value of type `i32`, found one of type `i64`

@g = global i32 1.0
;               ^ invalid: expected a value of type `i32`, found `1.0`

@g = global i32 null
;               ^ invalid: expected a value of type `i32`, found `null`

@g = global float 1
;                 ^ invalid: expected a value of type `float`, found `1`

@g = global float 0x3FB999999999999A
;                 ^ invalid: expected a value of type `float`, found `0x3FB999999999999A`

@g = global half 1.0e10
;                ^ invalid: the number is out of range for `half`

@g = external global <0 x i8>
;                    ^ invalid: a vector needs at least one element

@g = external global <2 x {}>
;                    ^ invalid: no vector can hold the type `{}`

@g = external global [2 x void]
;                         ^ invalid: no aggregate can hold the type `void`
