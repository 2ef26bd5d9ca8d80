; Tables that nothing writes move to constant memory. `@choose` only loads from them, through a phi
; and a select, so it gets their new addresses in place. `@k` also passes one on, and is rewritten.
; arg: 1
; expect: 20 40 60
; check-count: 3 OpVariable [..] UniformConstant
target triple = "spir64"

@first = internal addrspace(1) constant [2 x i32] [i32 10, i32 20]
@second = internal addrspace(1) constant [2 x i32] [i32 30, i32 40]
@third = internal addrspace(1) constant [2 x i32] [i32 50, i32 60]

define internal i32 @choose(i32 %index, i1 %is_first) {
entry:
  br i1 %is_first, label %join, label %other
other:
  %is_odd = trunc i32 %index to i1
  %later = select i1 %is_odd, ptr addrspace(1) @second, ptr addrspace(1) @third
  br label %join
join:
  %table = phi ptr addrspace(1) [ @first, %entry ], [ %later, %other ]
  %at = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

define internal i32 @element(ptr addrspace(1) %table, i32 %index) {
  %at = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %a = call i32 @choose(i32 %one, i1 true)
  store i32 %a, ptr addrspace(1) %out
  %b = call i32 @choose(i32 %one, i1 false)
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %out1
  %c = call i32 @element(ptr addrspace(1) @third, i32 %one)
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %c, ptr addrspace(1) %out2
  ret void
}
