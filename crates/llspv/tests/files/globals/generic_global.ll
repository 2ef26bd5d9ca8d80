; expect: 6
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@value = internal addrspace(4) global i32 6
@pointer = internal addrspace(1) global ptr addrspace(4) @value

define spir_kernel void @k(ptr addrspace(1) %out) {
  %address = load volatile ptr addrspace(4), ptr addrspace(1) @pointer
  %a = load i32, ptr addrspace(4) %address
  store i32 %a, ptr addrspace(1) %out
  ret void
}
