; Intel's runtime for CPUs does not have the extension.
; flags: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add
; check: OpCapability AtomicFloat16AddEXT
; check: OpExtension "SPV_EXT_shader_atomic_float16_add"
; check: OpAtomicFAddEXT %half
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw fadd ptr addrspace(1) %out, half 1.5 seq_cst
  ret void
}
