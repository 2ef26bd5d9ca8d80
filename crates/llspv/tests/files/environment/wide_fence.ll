; flags: --target-env opencl1.2
; error: OpenCL 1.2 does not allow OpMemoryBarrier with the scope CrossDevice
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  fence seq_cst
  ret void
}
