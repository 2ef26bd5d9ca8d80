; Every operation of `llvm.fpbuiltin.*`, on 0.5 and 3.
; arg: 0.5
; arg: 3.0
; expect: ~1e-5
;   0.7071068 1.414214 0.4794255 0.8775826 0.5463025 0.5210953 1.127626 0.4621172 0.5235988
;   1.047198 0.4636476 0.4812118 0.5493061 1.648721 0.6487213 -0.6931472 -1.0 -0.30103
;   0.4054651 0.5204999 0.4795001 1.414214 3.162278 1.762747 3.5 -2.5 1.5
;   0.1666667 0.5 0.1651487 0.125 3.041381 4.0 0.4794255 0.8775826
target triple = "spir64"

declare float @llvm.fpbuiltin.sqrt.f32(float)
declare float @llvm.fpbuiltin.rsqrt.f32(float)
declare float @llvm.fpbuiltin.sin.f32(float)
declare float @llvm.fpbuiltin.cos.f32(float)
declare float @llvm.fpbuiltin.tan.f32(float)
declare float @llvm.fpbuiltin.sinh.f32(float)
declare float @llvm.fpbuiltin.cosh.f32(float)
declare float @llvm.fpbuiltin.tanh.f32(float)
declare float @llvm.fpbuiltin.asin.f32(float)
declare float @llvm.fpbuiltin.acos.f32(float)
declare float @llvm.fpbuiltin.atan.f32(float)
declare float @llvm.fpbuiltin.asinh.f32(float)
declare float @llvm.fpbuiltin.atanh.f32(float)
declare float @llvm.fpbuiltin.exp.f32(float)
declare float @llvm.fpbuiltin.expm1.f32(float)
declare float @llvm.fpbuiltin.log.f32(float)
declare float @llvm.fpbuiltin.log2.f32(float)
declare float @llvm.fpbuiltin.log10.f32(float)
declare float @llvm.fpbuiltin.log1p.f32(float)
declare float @llvm.fpbuiltin.erf.f32(float)
declare float @llvm.fpbuiltin.erfc.f32(float)
declare float @llvm.fpbuiltin.exp2.f32(float)
declare float @llvm.fpbuiltin.exp10.f32(float)
declare float @llvm.fpbuiltin.acosh.f32(float)
declare float @llvm.fpbuiltin.fadd.f32(float, float)
declare float @llvm.fpbuiltin.fsub.f32(float, float)
declare float @llvm.fpbuiltin.fmul.f32(float, float)
declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.frem.f32(float, float)
declare float @llvm.fpbuiltin.atan2.f32(float, float)
declare float @llvm.fpbuiltin.pow.f32(float, float)
declare float @llvm.fpbuiltin.hypot.f32(float, float)
declare float @llvm.fpbuiltin.ldexp.f32(float, i32)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr, ptr)

define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
  %results = alloca [35 x float]
  %sqrt = call float @llvm.fpbuiltin.sqrt.f32(float %x)
  %sqrt.at = getelementptr float, ptr %results, i32 0
  store float %sqrt, ptr %sqrt.at
  %rsqrt = call float @llvm.fpbuiltin.rsqrt.f32(float %x)
  %rsqrt.at = getelementptr float, ptr %results, i32 1
  store float %rsqrt, ptr %rsqrt.at
  %sin = call float @llvm.fpbuiltin.sin.f32(float %x)
  %sin.at = getelementptr float, ptr %results, i32 2
  store float %sin, ptr %sin.at
  %cos = call float @llvm.fpbuiltin.cos.f32(float %x)
  %cos.at = getelementptr float, ptr %results, i32 3
  store float %cos, ptr %cos.at
  %tan = call float @llvm.fpbuiltin.tan.f32(float %x)
  %tan.at = getelementptr float, ptr %results, i32 4
  store float %tan, ptr %tan.at
  %sinh = call float @llvm.fpbuiltin.sinh.f32(float %x)
  %sinh.at = getelementptr float, ptr %results, i32 5
  store float %sinh, ptr %sinh.at
  %cosh = call float @llvm.fpbuiltin.cosh.f32(float %x)
  %cosh.at = getelementptr float, ptr %results, i32 6
  store float %cosh, ptr %cosh.at
  %tanh = call float @llvm.fpbuiltin.tanh.f32(float %x)
  %tanh.at = getelementptr float, ptr %results, i32 7
  store float %tanh, ptr %tanh.at
  %asin = call float @llvm.fpbuiltin.asin.f32(float %x)
  %asin.at = getelementptr float, ptr %results, i32 8
  store float %asin, ptr %asin.at
  %acos = call float @llvm.fpbuiltin.acos.f32(float %x)
  %acos.at = getelementptr float, ptr %results, i32 9
  store float %acos, ptr %acos.at
  %atan = call float @llvm.fpbuiltin.atan.f32(float %x)
  %atan.at = getelementptr float, ptr %results, i32 10
  store float %atan, ptr %atan.at
  %asinh = call float @llvm.fpbuiltin.asinh.f32(float %x)
  %asinh.at = getelementptr float, ptr %results, i32 11
  store float %asinh, ptr %asinh.at
  %atanh = call float @llvm.fpbuiltin.atanh.f32(float %x)
  %atanh.at = getelementptr float, ptr %results, i32 12
  store float %atanh, ptr %atanh.at
  %exp = call float @llvm.fpbuiltin.exp.f32(float %x)
  %exp.at = getelementptr float, ptr %results, i32 13
  store float %exp, ptr %exp.at
  %expm1 = call float @llvm.fpbuiltin.expm1.f32(float %x)
  %expm1.at = getelementptr float, ptr %results, i32 14
  store float %expm1, ptr %expm1.at
  %log = call float @llvm.fpbuiltin.log.f32(float %x)
  %log.at = getelementptr float, ptr %results, i32 15
  store float %log, ptr %log.at
  %log2 = call float @llvm.fpbuiltin.log2.f32(float %x)
  %log2.at = getelementptr float, ptr %results, i32 16
  store float %log2, ptr %log2.at
  %log10 = call float @llvm.fpbuiltin.log10.f32(float %x)
  %log10.at = getelementptr float, ptr %results, i32 17
  store float %log10, ptr %log10.at
  %log1p = call float @llvm.fpbuiltin.log1p.f32(float %x)
  %log1p.at = getelementptr float, ptr %results, i32 18
  store float %log1p, ptr %log1p.at
  %erf = call float @llvm.fpbuiltin.erf.f32(float %x)
  %erf.at = getelementptr float, ptr %results, i32 19
  store float %erf, ptr %erf.at
  %erfc = call float @llvm.fpbuiltin.erfc.f32(float %x)
  %erfc.at = getelementptr float, ptr %results, i32 20
  store float %erfc, ptr %erfc.at
  %exp2 = call float @llvm.fpbuiltin.exp2.f32(float %x)
  %exp2.at = getelementptr float, ptr %results, i32 21
  store float %exp2, ptr %exp2.at
  %exp10 = call float @llvm.fpbuiltin.exp10.f32(float %x)
  %exp10.at = getelementptr float, ptr %results, i32 22
  store float %exp10, ptr %exp10.at
  %acosh = call float @llvm.fpbuiltin.acosh.f32(float %y)
  %acosh.at = getelementptr float, ptr %results, i32 23
  store float %acosh, ptr %acosh.at
  %fadd = call float @llvm.fpbuiltin.fadd.f32(float %x, float %y)
  %fadd.at = getelementptr float, ptr %results, i32 24
  store float %fadd, ptr %fadd.at
  %fsub = call float @llvm.fpbuiltin.fsub.f32(float %x, float %y)
  %fsub.at = getelementptr float, ptr %results, i32 25
  store float %fsub, ptr %fsub.at
  %fmul = call float @llvm.fpbuiltin.fmul.f32(float %x, float %y)
  %fmul.at = getelementptr float, ptr %results, i32 26
  store float %fmul, ptr %fmul.at
  %fdiv = call float @llvm.fpbuiltin.fdiv.f32(float %x, float %y)
  %fdiv.at = getelementptr float, ptr %results, i32 27
  store float %fdiv, ptr %fdiv.at
  %frem = call float @llvm.fpbuiltin.frem.f32(float %x, float %y)
  %frem.at = getelementptr float, ptr %results, i32 28
  store float %frem, ptr %frem.at
  %atan2 = call float @llvm.fpbuiltin.atan2.f32(float %x, float %y)
  %atan2.at = getelementptr float, ptr %results, i32 29
  store float %atan2, ptr %atan2.at
  %pow = call float @llvm.fpbuiltin.pow.f32(float %x, float %y)
  %pow.at = getelementptr float, ptr %results, i32 30
  store float %pow, ptr %pow.at
  %hypot = call float @llvm.fpbuiltin.hypot.f32(float %x, float %y)
  %hypot.at = getelementptr float, ptr %results, i32 31
  store float %hypot, ptr %hypot.at
  %ldexp = call float @llvm.fpbuiltin.ldexp.f32(float %x, i32 3)
  %ldexp.at = getelementptr float, ptr %results, i32 32
  store float %ldexp, ptr %ldexp.at
  %sine = getelementptr float, ptr %results, i32 33
  %cosine = getelementptr float, ptr %sine, i32 1
  call void @llvm.fpbuiltin.sincos.f32(float %x, ptr %sine, ptr %cosine)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr %results, i64 140, i1 false)
  ret void
}
