; DPC++ gives this metadata to every kernel with an accessor, so none of it may get a warning.
; case: plain
; check-not: INTEL
; expect: 1
; case: allowed
; flags: --spirv-ext=+SPV_INTEL_runtime_aligned
; check: OpDecorate %out FuncParamAttr RuntimeAligned
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) "sycl-module-id"="k.cpp" !kernel_arg_runtime_aligned !{i1 true} !kernel_arg_buffer_location !{i32 -1} {
  store i32 1, ptr addrspace(1) %out
  ret void
}
