; warning: this pointer never points into address space 1
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i32
  %global = addrspacecast ptr %own to ptr addrspace(1)
  store ptr addrspace(1) %global, ptr addrspace(1) %out
  ret void
}
