; `lround` takes halves away from zero and `lrint` to even.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 4
; arg: buffer 0x40200000 0xc0200000 0x40600000 0xbecccccd
; expect: 3 3 0 2 2 0
; expect: -3 -3 -1 -2 -2 -1
; expect: 4 4 0 4 4 0
; expect: 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @llvm.lround.i32.f32(float)
declare i64 @llvm.llround.i64.f32(float)
declare i32 @llvm.lrint.i32.f32(float)
declare i64 @llvm.llrint.i64.f32(float)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i64 %id
  %lround = call i32 @llvm.lround.i32.f32(float %x)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %lround, ptr addrspace(1) %out0, align 4
  %llround = call i64 @llvm.llround.i64.f32(float %x)
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i64 %llround, ptr addrspace(1) %out1, align 4
  %lrint = call i32 @llvm.lrint.i32.f32(float %x)
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %lrint, ptr addrspace(1) %out3, align 4
  %llrint = call i64 @llvm.llrint.i64.f32(float %x)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i64 %llrint, ptr addrspace(1) %out4, align 4
  ret void
}
