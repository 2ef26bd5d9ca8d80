; No type is a pointer to itself, so the cycle is broken with a cast.
; check: OpBitcast
; expect: 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %cell = alloca ptr
  store ptr %cell, ptr %cell
  %once = load volatile ptr, ptr %cell
  %twice = load volatile ptr, ptr %once
  %same = icmp eq ptr %twice, %cell
  %flag = zext i1 %same to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}
