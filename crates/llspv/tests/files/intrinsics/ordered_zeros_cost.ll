; A `minnum` or `maxnum` is one instruction if it has `nsz` or a constant that is no zero, and a
; maximum with +0 needs only `fabs` after it.
; check-not: OpSelect
; check-count: 1 fabs
; arg: -3.0
; expect: 0.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %square = fmul float %x, %x
  %any_zero = call nsz float @llvm.minnum.f32(float %x, float %square)
  %capped = call float @llvm.minnum.f32(float %any_zero, float 1.0)
  %rectified = call float @llvm.maxnum.f32(float %capped, float 0.0)
  store float %rectified, ptr addrspace(1) %out
  ret void
}
