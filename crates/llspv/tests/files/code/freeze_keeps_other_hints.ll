; A `freeze` costs only the hints of what could reach it, directly or by way of a phi, memory or a call.
; flags: --spirv-max-version=1.4
; check-count: 2 NoSignedWrap
; check: OpDecorate %next NoSignedWrap
; check: OpDecorate %index NoSignedWrap
; check: %escaping = OpPtrAccessChain
; check: %address = OpInBoundsPtrAccessChain
; check-not: NotNaN
; arg: 0x7fffffff
; init: 5 5 5 5 7
; expect: 0x80000001 0x80000002 0x80000003 0x80000004 7
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @same(i32 %x) {
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %max) {
entry:
  %slot = alloca i32
  %stored = add nsw i32 %max, 2
  store i32 %stored, ptr %slot
  %loaded = load i32, ptr %slot
  %passed = add nsw i32 %max, 3
  %returned = call spir_func i32 @same(i32 %passed)
  %from_memory = freeze i32 %loaded
  %from_call = freeze i32 %returned
  %escaping = getelementptr inbounds i32, ptr addrspace(1) %out, i64 100000
  %pointer = freeze ptr addrspace(1) %escaping
  %float = bitcast i32 %max to float
  %sum = fadd nnan float %float, 1.0
  %number = freeze float %sum
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %carried = phi i32 [ %from_memory, %entry ], [ %grown, %loop ]
  %frozen = freeze i32 %carried
  %grown = add nsw i32 %frozen, 1
  %next = add nsw i32 %i, 1
  %index = sub nsw i32 %i, 1
  %address = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index
  %old = load i32, ptr addrspace(1) %address
  %settled = freeze i32 %old
  store i32 %frozen, ptr addrspace(1) %address
  %again = icmp slt i32 %next, 5
  br i1 %again, label %loop, label %done

done:
  %sink = getelementptr i64, ptr addrspace(1) %out, i64 8
  store ptr addrspace(1) %pointer, ptr addrspace(1) %sink
  store float %number, ptr addrspace(1) %sink
  store i32 %from_call, ptr addrspace(1) %sink
  ret void
}
