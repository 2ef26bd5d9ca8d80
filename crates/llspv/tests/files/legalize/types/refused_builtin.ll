; With its lanes in an array, this would be another function.
; error: `_Z3dotDv4_fS_` cannot be used with type `<5 x float>`
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

declare spir_func float @_Z3dotDv4_fS_(<5 x float>, <5 x float>)

define spir_kernel void @k(ptr addrspace(1) %out) {
  call spir_func float @_Z3dotDv4_fS_(<5 x float> zeroinitializer, <5 x float> zeroinitializer)
  ret void
}
