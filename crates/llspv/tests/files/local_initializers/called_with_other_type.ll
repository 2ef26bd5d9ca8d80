; llvm: 19
; error: a kernel that initializes local memory is called with another type than its own
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 10

define spir_kernel void @inner() {
  store volatile i32 1, ptr addrspace(3) @count
  ret void
}

define spir_kernel void @k() {
  call spir_kernel void @inner(i32 1)
  ret void
}
