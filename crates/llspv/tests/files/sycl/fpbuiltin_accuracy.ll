; A request is passed on with the extension. Without it, only a request for more than OpenCL
; promises gets a warning: it divides doubles exactly, and has 3 ULP for a square root.
; case: decorated
; flags: --spirv-ext=+SPV_INTEL_fp_max_error
; warning: `exp` may be off by 3 ULP, where the call asks for 1
; check: OpDecorate %quotient FPMaxErrorDecorationINTEL 0.5
; check: OpDecorate %root FPMaxErrorDecorationINTEL 3
; check: OpDecorate %exact FPMaxErrorDecorationINTEL 0.5
; check-count: 4 FPMaxErrorDecorationINTEL
; case: warned
; warning: `fdiv` may be off by 2.5 ULP, where the call asks for 0.5
; warning: `exp` may be off by 3 ULP, where the call asks for 1
; check-not: FPMaxError
; arg: 16.0
; expect: ~1e-6 0.25 4.0 0.0625 1.0 32.0
target triple = "spir64"

declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare double @llvm.fpbuiltin.fdiv.f64(double, double)
declare float @llvm.fpbuiltin.sqrt.f32(float)
declare <5 x float> @llvm.fpbuiltin.exp.v5f32(<5 x float>)
declare <2 x float> @llvm.fpbuiltin.ldexp.v2f32.i32(<2 x float>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %quotient = call float @llvm.fpbuiltin.fdiv.f32(float 4.0, float %x) "fpbuiltin-max-error"="0.5"
  %root = call float @llvm.fpbuiltin.sqrt.f32(float %x) "fpbuiltin-max-error"="3.0"
  %wide = fpext float %x to double
  %exact = call double @llvm.fpbuiltin.fdiv.f64(double 1.0, double %wide) "fpbuiltin-max-error"="0.5"
  %narrow = fptrunc double %exact to float
  %ones = call <5 x float> @llvm.fpbuiltin.exp.v5f32(<5 x float> zeroinitializer) "fpbuiltin-max-error"="1.0f"
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  %doubled = call <2 x float> @llvm.fpbuiltin.ldexp.v2f32.i32(<2 x float> %pair, i32 1) "fpbuiltin-max-error"="4"
  %last = extractelement <2 x float> %doubled, i32 1
  %a = insertelement <5 x float> %ones, float %quotient, i32 0
  %b = insertelement <5 x float> %a, float %root, i32 1
  %c = insertelement <5 x float> %b, float %narrow, i32 2
  %d = insertelement <5 x float> %c, float %last, i32 4
  store <5 x float> %d, ptr addrspace(1) %out
  ret void
}
