target triple = "spir64"

define spir_func i32 @first_word(ptr nocapture %words) {
  %word = load i32, ptr %words
  ret i32 %word
}
