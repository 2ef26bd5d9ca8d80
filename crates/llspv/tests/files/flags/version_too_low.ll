; flags: --spirv-max-version=1.2
; error: OpGroupNonUniformElect needs SPIR-V 1.3
; error: %first = call
; error: `--spirv-max-version=1.3` allows
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %first = call i32 @_Z15sub_group_electv()
  ret void
}

declare i32 @_Z15sub_group_electv()
