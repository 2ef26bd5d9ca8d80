; Conversions take a rounding mode: by decoration, or for types that SPIR-V lacks by a correcting step.
; check: FPRoundingMode RTP
; arg: 16777217
; arg: f64 -0.1
; expect: 16777218.0 16777216.0 -16777218.0 -16777216.0 16777218.0 i32 0xbdcccccc 0xbdcccccc 0xbdcccccd
;   f32 -1.0 33554432.0 i32 1 0x7bff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare float @llvm.experimental.constrained.sitofp.f32.i32(i32, metadata, metadata)
declare float @llvm.experimental.constrained.uitofp.f32.i32(i32, metadata, metadata)
declare float @llvm.experimental.constrained.sitofp.f32.i48(i48, metadata, metadata)
declare float @llvm.experimental.constrained.uitofp.f32.i48(i48, metadata, metadata)
declare float @llvm.fptrunc.round.f32.f64(double, metadata)
declare <1 x float> @llvm.experimental.constrained.fptrunc.v1f32.v1f64(<1 x double>, metadata, metadata)
declare float @llvm.experimental.constrained.rint.f32(float, metadata, metadata)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)
declare half @llvm.experimental.constrained.uitofp.f16.i48(i48, metadata, metadata)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, double %x) strictfp {
  %a = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %n, metadata !"round.upward", metadata !"fpexcept.strict")
  %b = call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %n, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %wide = zext i32 %n to i48
  %negative = sub i48 0, %wide
  %c = call float @llvm.experimental.constrained.sitofp.f32.i48(i48 %negative, metadata !"round.downward", metadata !"fpexcept.ignore")
  %d = call float @llvm.experimental.constrained.sitofp.f32.i48(i48 %negative, metadata !"round.upward", metadata !"fpexcept.ignore")
  %e = call float @llvm.experimental.constrained.uitofp.f32.i48(i48 %wide, metadata !"round.upward", metadata !"fpexcept.ignore")
  %f = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.towardzero")
  %one.lane = bitcast double %x to <1 x double>
  %g = call <1 x float> @llvm.experimental.constrained.fptrunc.v1f32.v1f64(<1 x double> %one.lane, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  %h = call <1 x float> @llvm.experimental.constrained.fptrunc.v1f32.v1f64(<1 x double> %one.lane, metadata !"round.downward", metadata !"fpexcept.ignore")
  %i = call float @llvm.experimental.constrained.rint.f32(float %f, metadata !"round.downward", metadata !"fpexcept.ignore")
  %j = call float @llvm.experimental.constrained.fadd.f32(float %b, float %b, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  %less = call i1 @llvm.experimental.constrained.fcmps.f32(float %b, float %a, metadata !"olt", metadata !"fpexcept.strict")
  %k = zext i1 %less to i32
  %l = call half @llvm.experimental.constrained.uitofp.f16.i48(i48 %wide, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  store float %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store float %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store float %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store float %d, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store float %e, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store float %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store <1 x float> %g, ptr addrspace(1) %out6
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store <1 x float> %h, ptr addrspace(1) %out7
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store float %i, ptr addrspace(1) %out8
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store float %j, ptr addrspace(1) %out9
  %out10 = getelementptr i32, ptr addrspace(1) %out, i64 10
  store i32 %k, ptr addrspace(1) %out10
  %out11 = getelementptr i32, ptr addrspace(1) %out, i64 11
  store half %l, ptr addrspace(1) %out11
  ret void
}
