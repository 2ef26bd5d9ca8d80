; OpenCL has no atomics in the scope of one work item, so they get that of the work-group.
; check: OpAtomicIAdd %uint %out %uint_2
; expect: 1
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("singlethread") monotonic
  ret void
}
