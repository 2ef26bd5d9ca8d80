; `i - 1 < n` is not `i <= n` for the least integer. Each counter here may start at zero, and
; reaches that integer in its own way. Each function returns whether its test held there.
; check-not: OpISub
; arg: -2147483648
; expect: 1 1 1 1 1 1 1
target triple = "spir64-unknown-unknown"

define internal i1 @starts_there(i32 %n) {
entry:
  %never = icmp eq i32 %n, 7
  br i1 %never, label %zero, label %test
zero:
  br label %test
test:
  %i = phi i32 [ -2147483648, %entry ], [ 0, %zero ], [ %next, %step ]
  %again = phi i1 [ true, %entry ], [ true, %zero ], [ false, %step ]
  %next = add nsw i32 %i, 1
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define internal i1 @starts_anywhere(i32 %n) {
entry:
  %never = icmp eq i32 %n, 7
  br i1 %never, label %zero, label %test
zero:
  br label %test
test:
  %i = phi i32 [ %n, %entry ], [ 0, %zero ], [ %next, %step ]
  %again = phi i1 [ true, %entry ], [ true, %zero ], [ false, %step ]
  %next = add nsw i32 %i, 1
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define internal i1 @wraps(i32 %n) {
entry:
  %never = icmp eq i32 %n, 7
  br i1 %never, label %zero, label %test
zero:
  br label %test
test:
  %i = phi i32 [ 2147483647, %entry ], [ 0, %zero ], [ %next, %step ]
  %again = phi i1 [ true, %entry ], [ true, %zero ], [ false, %step ]
  %next = add i32 %i, 1
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define internal i1 @steps_down(i32 %n) {
entry:
  %never = icmp eq i32 %n, 7
  br i1 %never, label %zero, label %test
zero:
  br label %test
test:
  %i = phi i32 [ -2147483647, %entry ], [ 0, %zero ], [ %next, %step ]
  %again = phi i1 [ true, %entry ], [ true, %zero ], [ false, %step ]
  %next = add nsw i32 %i, -1
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

; Without a sign, the least integer is zero.
define internal i1 @steps_to_zero(i32 %n) {
entry:
  %never = icmp eq i32 %n, 7
  br i1 %never, label %zero, label %test
zero:
  br label %test
test:
  %i = phi i32 [ -1, %entry ], [ 0, %zero ], [ %next, %step ]
  %again = phi i1 [ true, %entry ], [ true, %zero ], [ false, %step ]
  %next = add nsw i32 %i, 1
  %bound = add i32 %n, -2147483648
  %fails = icmp ugt i32 %next, %bound
  %holds = xor i1 %fails, true
  br i1 %fails, label %step, label %exit
step:
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define internal void @set(ptr %variable, i32 %value) {
  store i32 %value, ptr %variable
  ret void
}

define internal i1 @escapes(i32 %n) {
entry:
  %variable = alloca i32
  store i32 0, ptr %variable
  call void @set(ptr %variable, i32 %n)
  br label %test
test:
  %again = phi i1 [ true, %entry ], [ false, %step ]
  %i = load i32, ptr %variable
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %variable
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define internal i1 @set_in_part(i32 %n) {
entry:
  %variable = alloca i32
  store i32 -2147483647, ptr %variable
  store i8 0, ptr %variable
  br label %test
test:
  %again = phi i1 [ true, %entry ], [ false, %step ]
  %i = load i32, ptr %variable
  %holds = icmp sle i32 %i, %n
  br i1 %holds, label %exit, label %step
step:
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %variable
  br i1 %again, label %test, label %exit
exit:
  ret i1 %holds
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %starts_there = call i1 @starts_there(i32 %n)
  %word0 = zext i1 %starts_there to i32
  %at0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %word0, ptr addrspace(1) %at0
  %starts_anywhere = call i1 @starts_anywhere(i32 %n)
  %word1 = zext i1 %starts_anywhere to i32
  %at1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %word1, ptr addrspace(1) %at1
  %wraps = call i1 @wraps(i32 %n)
  %word2 = zext i1 %wraps to i32
  %at2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %word2, ptr addrspace(1) %at2
  %steps_down = call i1 @steps_down(i32 %n)
  %word3 = zext i1 %steps_down to i32
  %at3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %word3, ptr addrspace(1) %at3
  %steps_to_zero = call i1 @steps_to_zero(i32 %n)
  %word4 = zext i1 %steps_to_zero to i32
  %at4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %word4, ptr addrspace(1) %at4
  %escapes = call i1 @escapes(i32 %n)
  %word5 = zext i1 %escapes to i32
  %at5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %word5, ptr addrspace(1) %at5
  %set_in_part = call i1 @set_in_part(i32 %n)
  %word6 = zext i1 %set_in_part to i32
  %at6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %word6, ptr addrspace(1) %at6
  ret void
}
