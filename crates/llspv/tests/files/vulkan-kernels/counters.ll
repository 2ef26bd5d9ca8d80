; A counter keeps its upper word unless a bound of 32 bits shows that word to be zero.
; check-not: OpCapability Int64
; arg: -1
; expect: -1 0 -1 0 0 1
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %greatest) {
entry:
  %bound = zext i32 %greatest to i64
  br label %tested_before
tested_before:
  %a = phi i64 [ 4294967290, %entry ], [ %a.next, %step ]
  %a.more = icmp ult i64 %a, %bound
  br i1 %a.more, label %step, label %tested_after
step:
  %a.next = add i64 %a, 1
  br label %tested_before
tested_after:
  %b = phi i64 [ 4294967290, %tested_before ], [ %b.next, %tested_after ]
  %b.next = add i64 %b, 1
  %b.more = icmp ult i64 %b.next, %bound
  br i1 %b.more, label %tested_after, label %done
done:
  %beyond = add i64 %a, 1
  call void @put(ptr addrspace(1) %out, i64 0, i64 %a)
  call void @put(ptr addrspace(1) %out, i64 1, i64 %b.next)
  call void @put(ptr addrspace(1) %out, i64 2, i64 %beyond)
  ret void
}

define internal void @put(ptr addrspace(1) %out, i64 %index, i64 %number) {
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %index
  store i64 %number, ptr addrspace(1) %at
  ret void
}
