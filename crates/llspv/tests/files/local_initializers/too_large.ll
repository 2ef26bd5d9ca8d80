; error: a local variable with an initializer must be under 2 GiB
target triple = "spir64-unknown-unknown"

@huge = internal addrspace(3) global [4294967296 x i32] zeroinitializer

define spir_kernel void @k() {
  store i32 1, ptr addrspace(3) @huge
  ret void
}
