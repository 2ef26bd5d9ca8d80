; flags: --target-env opencl1.2
; error: OpenCL 1.2 does not allow OpAtomicIAdd with an order other than relaxed
; error: atomicrmw add
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 acquire
  ret void
}
