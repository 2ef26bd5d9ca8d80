; One instruction that stands for a billion stores.
; error: takes more than
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  store [1000 x [1000 x [1000 x i24]]] zeroinitializer, ptr addrspace(1) %out
  ret void
}
