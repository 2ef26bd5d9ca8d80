; No limit on sizes bounds the length of an array whose elements are empty.
; error: takes more than
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  store [18446744073709551615 x [0 x i24]] zeroinitializer, ptr addrspace(1) %out
  ret void
}
