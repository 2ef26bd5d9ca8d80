; PoCL can take the wrong case of a switch if one of its paths ends in OpUnreachable.
; check-not: OpUnreachable
; check-count: 1 DontInline
; expect: 2
target triple = "spir64"

define internal void @panic() noinline noreturn {
entry:
  br label %forever
forever:
  br label %forever
}

define internal i32 @divide(i32 %by) noinline {
  switch i32 %by, label %fine [ i32 7, label %seven
                                i32 0, label %zero ]
seven:
  ret i32 70
zero:
  call void @panic()
  unreachable
fine:
  %quotient = sdiv i32 5, %by
  ret i32 %quotient
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %zero = load i32, ptr addrspace(1) %out
  %two = add i32 %zero, 2
  %quotient = call i32 @divide(i32 %two)
  store i32 %quotient, ptr addrspace(1) %out
  ret void
}
