; Blocks, names, numbering and use before definition.
; llvm: 14 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define i32 @numbered(i32, i32 %named, i1) {
  add i32 %0, %named
  br i1 %1, label %4, label %6
  %5 = mul i32 %3, 2
  br label %6
6:
  %7 = phi i32 [ %3, %2 ], [ %5, %4 ]
  call i32 @numbered(i32 %7, i32 0, i1 false)
  call void @later()
  ret i32 %8
}

define float @"any order"(i8 %"x y", float %-$._) {
entry:
  br label %"second\22"
exit:                                             ; a comment with " and {
  ret float %late
"second\22": %count = phi nnan float [ 0.0, %entry ], [ %late, %ret ], [ %late, %ret ]
  %late = fadd float %count, %-$._
  call void @later()
  br label %ret
ret:
  switch i8 %"x y", label %exit [
    i8 0, label %"second\22"
    i8 -1, label %"second\22" i8 200, label %first
  ]
first:
  switch i128 0, label %"7" []
"7":
  unreachable
}

define void @later() { ret void }
