; flags: --target-env opencl2.0 --spirv-max-version=1.6
; error: needs SPIR-V 1.1, which OpenCL 2.0 does not accept
; error: `--target-env`
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !intel_reqd_sub_group_size !{i32 8} {
  store i32 0, ptr addrspace(1) %p
  ret void
}
