declare void @llvm.dbg.value(metadata, metadata, metadata)
define void @before() { ret void }
define void @f(i32 %x, ptr %p) {
  %a = extractvalue { { i8 } } undef, 0, 0
  call void @before() [ "tag"() ]
  %b = fadd i32 %x, %x
; ^ invalid in the verifier
  ret void
}

define void @f(i32 %x, ptr %p) {
  br label %next
next:
  %y = add i32 %z, 1
; ^ invalid in the verifier
  %z = add i32 %x, 1
  ret void
}

@fine = global i8 0
@loop = alias i8, ptr @loop
;^ invalid in the verifier

%opaque = type opaque
@fine = global i8 0
@g = global %opaque undef
;^ invalid in the verifier
