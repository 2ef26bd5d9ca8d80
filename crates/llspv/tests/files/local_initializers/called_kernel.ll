; A kernel's stores run when it is launched, and not when another kernel calls it. A kernel that
; cannot reach the variable has none, and the two that can share theirs.
; llvm: 19
; check-count: 1 OpControlBarrier
; check-count: 2 %llspv_initialize_0 %
; kernel: step
; expect: 11
; kernel: twice
; expect: 12
; kernel: unrelated
; expect: 3
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 10

define spir_kernel void @step(ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(3) @count
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(3) @count
  store i32 %new, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @twice(ptr addrspace(1) %out) {
  call spir_kernel void @step(ptr addrspace(1) %out)
  call spir_kernel void @step(ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @unrelated(ptr addrspace(1) %out) {
  store i32 3, ptr addrspace(1) %out
  ret void
}
