; error: cannot cast a pointer from address space 3 to 1
target triple = "spir64"

@flat = internal global i32 0

define spir_kernel void @k(ptr addrspace(3) %tile) {
  %global = addrspacecast ptr addrspace(3) %tile to ptr addrspace(1)
  store ptr @flat, ptr addrspace(1) %global
  ret void
}
