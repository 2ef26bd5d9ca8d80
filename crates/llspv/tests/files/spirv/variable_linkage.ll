; A builtin variable is an import, without which the Khronos translator cannot read it as a global.
; flags: --target-env opencl1.2
; spirv-val: --target-env opencl1.2
; check: LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
; check-not: OpSource
; global: 3
; expect: 0 1 2
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %x = trunc i64 %id to i32
  store i32 %x, ptr addrspace(1) %at
  ret void
}
