; Numbers may skip ahead.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@3 = global i8 1
@900000 = global ptr @3

define i32 @900002(i32 %5, i32) {
  br label %1000000
1000000:
  %1000007 = add i32 %5, %6
  add i32 %1000007, 1
  ret i32 %1000008
}
