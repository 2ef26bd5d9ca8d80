; There is no cast to show it, but a pointer that is loaded from a buffer is a global one.
; check: %pointer = OpLoad %_ptr_CrossWorkgroup_uint
; kernel: prepare 1 0
; kernel: k 1
; arg: buffer
; expect-arg: 0 9
target triple = "spir64"

define spir_kernel void @prepare(ptr addrspace(1) %slot, ptr addrspace(1) %out) {
  store ptr addrspace(1) %out, ptr addrspace(1) %slot
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %slot) {
  %pointer = load ptr, ptr addrspace(1) %slot
  store i32 9, ptr %pointer
  ret void
}
