; No code writes this variable, but the host does, so it must not move to constant memory.
; flags: --spirv-ext=+SPV_INTEL_global_variable_host_access
; check: %limit = OpVariable [..] CrossWorkgroup
target triple = "spir64"

@limit = internal addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6147, i32 2, !"limit"}}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @limit to ptr addrspace(4))
  store i32 %x, ptr addrspace(1) %out
  ret void
}
