; error: address space 77 has no storage class
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(77) %p) {
  ret void
}
