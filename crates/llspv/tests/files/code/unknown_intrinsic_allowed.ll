; flags: --spirv-allow-unknown-intrinsics=llvm.other.,llvm.vendor.
; imports: llvm.vendor.magic
target triple = "spir64-unknown-unknown"

declare i32 @llvm.vendor.magic(i32)

define spir_func i32 @f(i32 %x) {
  %y = call i32 @llvm.vendor.magic(i32 %x)
  ret i32 %y
}
