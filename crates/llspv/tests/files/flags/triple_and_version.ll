; flags: -mtriple=spirv64v1.4-unknown-unknown --spirv-max-version=1.2
; check: Version: 1.2
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}
