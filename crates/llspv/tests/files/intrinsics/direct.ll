; What OpenCL.std computes exactly as LLVM defines it needs no expansion.
; check: mad
; check: fmin
; check: fmax
; check: sinpi
; check: rotate
; check-not: OpSelect
; arg: 0.5
; expect: 3.25 0.5 3.0 ~1e-6 1.0 0.479426 0.877583 i32 0xf0000003
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare { float, float } @llvm.sincospi.f32(float)
declare { <1 x float>, <1 x float> } @llvm.sincos.v1f32(<1 x float>)
declare i32 @llvm.fshl.i32(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %a = call float @llvm.fmuladd.f32(float %x, float %x, float 3.0)
  %b = call float @llvm.minnum.f32(float %x, float 0x7FF8000000000000)
  %c = call nnan nsz float @llvm.maximum.f32(float %x, float 3.0)
  %turns = call { float, float } @llvm.sincospi.f32(float %x)
  %d = extractvalue { float, float } %turns, 0
  %v0 = insertelement <4 x float> poison, float %a, i32 0
  %v1 = insertelement <4 x float> %v0, float %b, i32 1
  %v2 = insertelement <4 x float> %v1, float %c, i32 2
  %v3 = insertelement <4 x float> %v2, float %d, i32 3
  store <4 x float> %v3, ptr addrspace(1) %out
  %one.lane = bitcast float %x to <1 x float>
  %pair = call { <1 x float>, <1 x float> } @llvm.sincos.v1f32(<1 x float> %one.lane)
  %out4 = getelementptr float, ptr addrspace(1) %out, i64 4
  store { <1 x float>, <1 x float> } %pair, ptr addrspace(1) %out4
  %bits = bitcast float %x to i32
  %rotated = call i32 @llvm.fshl.i32(i32 %bits, i32 %bits, i32 36)
  %out6 = getelementptr float, ptr addrspace(1) %out, i64 6
  store i32 %rotated, ptr addrspace(1) %out6
  ret void
}
