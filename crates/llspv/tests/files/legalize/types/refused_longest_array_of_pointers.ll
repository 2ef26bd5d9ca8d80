; No limit on sizes bounds the length of an array whose elements are empty.
; flags: --target-env vulkan1.3
; error: takes more than
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  store [18446744073709551615 x [0 x ptr]] zeroinitializer, ptr addrspace(1) %out
  ret void
}
