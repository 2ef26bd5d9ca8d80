; expect: 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare i32 @llvm.get.rounding()

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i32, addrspace(4)
  %mode = call i32 @llvm.get.rounding()
  store volatile i32 %mode, ptr addrspace(4) %own
  %a = load volatile i32, ptr addrspace(4) %own
  store i32 %a, ptr addrspace(1) %out
  ret void
}
