; global: 64
; expect: 96.0 -16.0 f64 -2.5 7.0
; case: with
; flags: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max
; check: OpCapability AtomicFloat32AddEXT
; check: OpCapability AtomicFloat64MinMaxEXT
; check-count: 2 OpAtomicFAddEXT
; check-not: OpAtomicCompareExchange
; case: without
; Allowing one extension brings in no other.
; flags: --spirv-ext=+SPV_EXT_shader_atomic_float_min_max
; check-not: OpAtomicFAddEXT
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %b = getelementptr i8, ptr addrspace(1) %out, i64 4
  %c = getelementptr i8, ptr addrspace(1) %out, i64 8
  %d = getelementptr i8, ptr addrspace(1) %out, i64 16
  atomicrmw fadd ptr addrspace(1) %out, float 1.5 seq_cst
  atomicrmw fsub ptr addrspace(1) %b, float 0.25 monotonic
  atomicrmw fmin ptr addrspace(1) %c, double -2.5 acq_rel
  atomicrmw fmax ptr addrspace(1) %d, double 7.0 syncscope("device") monotonic
  ret void
}
