; error: cannot be written to
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(2) %p) {
  store i32 0, ptr addrspace(2) %p
  ret void
}
