; Six lanes take the room of eight, and an array of six does not.
; error: kernel parameter 2 has type `<6 x i32>`
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <6 x i32> %lanes) {
  ret void
}
