; A kernel that another calls is still an entry point, through a wrapper.
; check: OpEntryPoint Kernel [..] "inner"
; check: OpEntryPoint Kernel [..] "k"
; kernel: k
; expect: 2
; kernel: inner
; expect: 3
target triple = "spir64-unknown-unknown"

define spir_kernel void @inner(ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) %out
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  call spir_kernel void @inner(ptr addrspace(1) %out)
  call spir_kernel void @inner(ptr addrspace(1) %out)
  ret void
}
