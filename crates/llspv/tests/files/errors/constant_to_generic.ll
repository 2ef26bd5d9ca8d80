; error: a pointer to another module's constant memory cannot be cast
target triple = "spir64-unknown-unknown"

define spir_func ptr addrspace(4) @f(ptr addrspace(2) %p) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  ret ptr addrspace(4) %q
}
