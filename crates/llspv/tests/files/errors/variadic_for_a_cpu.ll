; error: this function reads its variable arguments in the way of some CPU
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "spir64"

define i32 @first(i32 %count, ...) {
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start.p0(ptr %list)
  %offset = load i32, ptr %list
  ret i32 %offset
}
