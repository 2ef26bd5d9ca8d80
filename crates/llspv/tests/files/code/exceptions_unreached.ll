; Nothing unwinds, so each invoke goes on at its normal destination, and no handler runs.
; llvm: 16 22
; arg: 5
; expect: 11 0
target triple = "spir64"

declare i32 @__gxx_personality_v0(...)

define internal spir_func i32 @add_two(i32 %x) {
  %sum = add i32 %x, 2
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %value = phi i32 [ %x, %entry ], [ %next, %again ]
  %next = invoke spir_func i32 @add_two(i32 %value) to label %again unwind label %pad
again:
  %is_small = icmp ult i32 %next, 10
  br i1 %is_small, label %loop, label %done
pad:
  %seen = phi i32 [ %value, %loop ]
  %caught = landingpad { ptr, i32 } catch ptr null
  %selector = extractvalue { ptr, i32 } %caught, 1
  %flag = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 1, ptr addrspace(1) %flag
  %is_ours = icmp eq i32 %selector, 1
  br i1 %is_ours, label %done, label %onward
onward:
  resume { ptr, i32 } %caught
done:
  %result = phi i32 [ %next, %again ], [ %seen, %pad ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}
