; `atomicrmw fmin` and `fmax` order -0 below +0, as `minnum` does.
; case: loop
; case: instruction
; flags: --spirv-ext=+SPV_EXT_shader_atomic_float_min_max
; check: OpAtomicFMinEXT

; arg: 0.0
; arg: -0.0
; init: 0.0 -0.0 0.0 -0.0 5.0
; expect: -0.0 -0.0 0.0 0.0 -1.0 5.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %plus, float %minus) {
  %p1 = getelementptr float, ptr addrspace(1) %out, i64 1
  %p2 = getelementptr float, ptr addrspace(1) %out, i64 2
  %p3 = getelementptr float, ptr addrspace(1) %out, i64 3
  %p4 = getelementptr float, ptr addrspace(1) %out, i64 4
  %p5 = getelementptr float, ptr addrspace(1) %out, i64 5
  %a = atomicrmw fmin ptr addrspace(1) %out, float %minus syncscope("device") monotonic
  %b = atomicrmw fmin ptr addrspace(1) %p1, float %plus syncscope("device") monotonic
  %c = atomicrmw fmax ptr addrspace(1) %p2, float %minus syncscope("device") monotonic
  %d = atomicrmw fmax ptr addrspace(1) %p3, float %plus syncscope("device") monotonic
  %less = fsub float %plus, 1.0
  %old = atomicrmw fmin ptr addrspace(1) %p4, float %less syncscope("device") monotonic
  store float %old, ptr addrspace(1) %p5
  ret void
}
