; llvm: 19
; arg: 1.00048828125
; expect: 0x3c00 -2.0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare i16 @llvm.convert.to.fp16.f32(float)
declare float @llvm.convert.from.fp16.f32(i16)

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %a = call i16 @llvm.convert.to.fp16.f32(float %x)
  %other = xor i16 %a, -1024
  %b = call float @llvm.convert.from.fp16.f32(i16 %other)
  store i16 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store float %b, ptr addrspace(1) %out1
  ret void
}
