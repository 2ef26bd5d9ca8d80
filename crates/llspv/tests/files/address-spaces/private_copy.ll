; Another module's function takes a private pointer and does not keep it, so it gets a copy of a constant.
; link: inputs/first_word.ll
; expect: 20
target triple = "spir64"

@table = private constant [2 x i32] [i32 10, i32 20]

declare spir_func i32 @first_word(ptr nocapture)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %word = call spir_func i32 @first_word(ptr getelementptr (i32, ptr @table, i64 1))
  store i32 %word, ptr addrspace(1) %out
  ret void
}
