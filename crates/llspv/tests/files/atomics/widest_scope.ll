; expect: 3
; case: default
; check: OpAtomicIAdd %uint %out %uint_0
; case: device
; flags: --widest-scope=device
; check: OpAtomicIAdd %uint %out %uint_1
; check: OpMemoryBarrier %uint_1
; check: OpAtomicIAdd %uint %out %uint_1
target triple = "spir64"

declare spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1), i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %out, i32 1 seq_cst
  fence seq_cst
  call spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1) %out, i32 0, i32 0, i32 2)
  ret void
}
