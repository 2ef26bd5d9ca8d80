; Without its extension, explicit SIMD code is translated as any other, with a warning.
; warning: `VCFunction` is left out: it needs `--spirv-ext=+SPV_INTEL_vector_compute`
; warning: `VCSLMSize` is left out
; expect: 1 2 3 4 5
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) "VCFunction" "VCSLMSize"="0" {
  store <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5>, ptr addrspace(1) %out
  ret void
}
