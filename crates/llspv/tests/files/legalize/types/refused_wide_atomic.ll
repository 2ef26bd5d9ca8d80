; Two stores are not one atomic store.
; error: atomic[..]i128
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  store atomic i128 1, ptr addrspace(1) %out monotonic, align 16
  ret void
}
