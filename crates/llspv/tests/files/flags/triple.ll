; flags: -mtriple=spirv32v1.4-unknown-unknown -O0 --translator-compatibility-mode
; check: Version: 1.4
; check: OpMemoryModel Physical32
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}
