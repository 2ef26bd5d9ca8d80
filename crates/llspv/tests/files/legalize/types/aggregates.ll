; Aggregates of odd types in a select, a loop and a call.
; expect: i64 7 0x6bc75e2d63100000 5
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%state = type { i3, [2 x i80], [0 x i8] }

define internal spir_func %state @advance(%state %state, i80 signext %by) noinline {
  %old = extractvalue %state %state, 1, 1
  %new = mul i80 %old, %by
  %next = insertvalue %state %state, i80 %new, 1, 1
  ret %state %next
}

@rounds = internal addrspace(1) global i32 5

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %rounds = load volatile i32, ptr addrspace(1) @rounds
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %after, %loop ]
  %state = phi %state [ { i3 -1, [2 x i80] [i80 0, i80 1], [0 x i8] undef }, %entry ], [ %kept, %loop ]
  %next = call spir_func %state @advance(%state %state, i80 signext -100000)
  %skip = icmp eq i32 %round, 2
  %kept = select i1 %skip, %state %state, %state %next
  %after = add i32 %round, 1
  %again = icmp ult i32 %after, %rounds
  br i1 %again, label %loop, label %end
end:
  %tag = extractvalue %state %kept, 0
  %tag.bytes = zext i3 %tag to i8
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i8 %tag.bytes, ptr addrspace(1) %out0, align 8
  %power = extractvalue %state %kept, 1, 1
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i80 %power, ptr addrspace(1) %out1, align 8
  ret void
}
