; Fixed point with four bits of fraction, on operands whose results need no rounding, and carry-less products.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 6
; arg: buffer 48 -48 32000 -32000 32000 -32000
; arg: buffer 32 32 8 8 64 64
; expect: 96 96 96 96 24 24 1536
; expect: -96 -96 -96 -1 -24 32744 -1536
; expect: 16000 16000 16000 16000 32767 -1536 -6144
; expect: -16000 -16000 16768 16768 -32768 -1 6144
; expect: -3072 32767 -3072 -1 8000 8000 16384
; expect: 3072 -32768 3072 -1 -8000 8384 -16384
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i16 @llvm.smul.fix.i16(i16, i16, i32)
declare i16 @llvm.smul.fix.sat.i16(i16, i16, i32)
declare i16 @llvm.umul.fix.i16(i16, i16, i32)
declare i16 @llvm.umul.fix.sat.i16(i16, i16, i32)
declare i16 @llvm.sdiv.fix.sat.i16(i16, i16, i32)
declare i16 @llvm.udiv.fix.sat.i16(i16, i16, i32)
declare i16 @llvm.clmul.i16(i16, i16)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i16
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y = trunc i32 %y.word to i16
  %row = getelementptr [7 x i32], ptr addrspace(1) %out, i64 %id
  %smul.fix = call i16 @llvm.smul.fix.i16(i16 %x, i16 %y, i32 4)
  %smul.fix.wide = sext i16 %smul.fix to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %smul.fix.wide, ptr addrspace(1) %out0, align 4
  %smul.fix.sat = call i16 @llvm.smul.fix.sat.i16(i16 %x, i16 %y, i32 4)
  %smul.fix.sat.wide = sext i16 %smul.fix.sat to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %smul.fix.sat.wide, ptr addrspace(1) %out1, align 4
  %umul.fix = call i16 @llvm.umul.fix.i16(i16 %x, i16 %y, i32 4)
  %umul.fix.wide = sext i16 %umul.fix to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %umul.fix.wide, ptr addrspace(1) %out2, align 4
  %umul.fix.sat = call i16 @llvm.umul.fix.sat.i16(i16 %x, i16 %y, i32 4)
  %umul.fix.sat.wide = sext i16 %umul.fix.sat to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %umul.fix.sat.wide, ptr addrspace(1) %out3, align 4
  %sdiv.fix.sat = call i16 @llvm.sdiv.fix.sat.i16(i16 %x, i16 %y, i32 4)
  %sdiv.fix.sat.wide = sext i16 %sdiv.fix.sat to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %sdiv.fix.sat.wide, ptr addrspace(1) %out4, align 4
  %udiv.fix.sat = call i16 @llvm.udiv.fix.sat.i16(i16 %x, i16 %y, i32 4)
  %udiv.fix.sat.wide = sext i16 %udiv.fix.sat to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %udiv.fix.sat.wide, ptr addrspace(1) %out5, align 4
  %clmul = call i16 @llvm.clmul.i16(i16 %x, i16 %y)
  %clmul.wide = sext i16 %clmul to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %clmul.wide, ptr addrspace(1) %out6, align 4
  ret void
}
