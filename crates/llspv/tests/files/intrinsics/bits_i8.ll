; Counting and reversing the bits of i8. Zero has as many zeros as the type has bits.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 6
; arg: buffer 0 1 -1 -128 16 1
; expect: 8 8 0 0 0
; expect: 7 0 1 1 -128
; expect: 0 0 1 8 -1
; expect: 0 7 -128 1 1
; expect: 3 4 16 1 8
; expect: 7 0 1 1 -128
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.ctpop.i8(i8)
declare i8 @llvm.bitreverse.i8(i8)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i8
  %row = getelementptr [5 x i32], ptr addrspace(1) %out, i64 %id
  %ctlz = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %ctlz.wide = sext i8 %ctlz to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %ctlz.wide, ptr addrspace(1) %out0, align 4
  %cttz = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  %cttz.wide = sext i8 %cttz to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %cttz.wide, ptr addrspace(1) %out1, align 4
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %abs.wide = sext i8 %abs to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %abs.wide, ptr addrspace(1) %out2, align 4
  %ctpop = call i8 @llvm.ctpop.i8(i8 %x)
  %ctpop.wide = sext i8 %ctpop to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %ctpop.wide, ptr addrspace(1) %out3, align 4
  %bitreverse = call i8 @llvm.bitreverse.i8(i8 %x)
  %bitreverse.wide = sext i8 %bitreverse to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %bitreverse.wide, ptr addrspace(1) %out4, align 4
  ret void
}
