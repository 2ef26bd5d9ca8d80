; error: an intrinsic can only be called: it has no address
target triple = "spir64"

declare i32 @llvm.ctlz.i32(i32, i1)

define spir_kernel void @k(ptr addrspace(1) %out) {
  store ptr @llvm.ctlz.i32, ptr addrspace(1) %out
  ret void
}
