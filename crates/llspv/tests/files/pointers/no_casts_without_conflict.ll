; A pointee travels through a variable, a select, a phi and an internal call with no cast.
; check-not: OpBitcast
; check-not: OpTypeInt 8
; init: 1.5 2.5
; arg: 1
; expect: 1.5 2.5 5.0
target triple = "spir64-unknown-unknown"

define internal spir_func ptr addrspace(1) @same(ptr addrspace(1) align 4 %p) noinline {
  ret ptr addrspace(1) %p
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %flag) {
entry:
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) null, ptr %slot
  store ptr addrspace(1) %out, ptr %slot
  %first = load ptr addrspace(1), ptr %slot
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %set = icmp ne i32 %flag, 0
  %picked = select i1 %set, ptr addrspace(1) %second, ptr addrspace(1) null
  br i1 %set, label %through, label %join
through:
  %passed = call spir_func ptr addrspace(1) @same(ptr addrspace(1) %picked)
  br label %join
join:
  %p = phi ptr addrspace(1) [ %passed, %through ], [ poison, %entry ]
  %value = load float, ptr addrspace(1) %p
  %twice = fadd float %value, %value
  %third = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store float %twice, ptr addrspace(1) %third
  ret void
}
