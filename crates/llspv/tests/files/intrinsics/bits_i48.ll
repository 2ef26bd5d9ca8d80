; Counting and reversing the bits of i48. Zero has as many zeros as the type has bits.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 6
; arg: buffer i64 0 1 0xffffffffffff 0x800000000000 0x1000000 0x123456789ab
; expect: 48 0 48 0 0 0 0 0 0 0 0 0
; expect: 47 0 0 0 1 0 1 0 0 -32768 0 256
; expect: 0 0 0 0 1 0 48 0 -1 -1 -1 -1
; expect: 0 0 47 0 0 -32768 1 0 1 0 128 0
; expect: 23 0 24 0 0x1000000 0 1 0 0x800000 0 0x10000 0
; expect: 7 0 0 0 0x456789ab 291 20 0 0xe6a2c480 -10863 0x67452301 -21623
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i48 @llvm.ctlz.i48(i48, i1)
declare i48 @llvm.cttz.i48(i48, i1)
declare i48 @llvm.abs.i48(i48, i1)
declare i48 @llvm.ctpop.i48(i48)
declare i48 @llvm.bitreverse.i48(i48)
declare i48 @llvm.bswap.i48(i48)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i64, ptr addrspace(1) %x.at, align 4
  %x = trunc i64 %x.word to i48
  %row = getelementptr [12 x i32], ptr addrspace(1) %out, i64 %id
  %ctlz = call i48 @llvm.ctlz.i48(i48 %x, i1 false)
  %ctlz.wide = sext i48 %ctlz to i64
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i64 %ctlz.wide, ptr addrspace(1) %out0, align 4
  %cttz = call i48 @llvm.cttz.i48(i48 %x, i1 false)
  %cttz.wide = sext i48 %cttz to i64
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i64 %cttz.wide, ptr addrspace(1) %out2, align 4
  %abs = call i48 @llvm.abs.i48(i48 %x, i1 false)
  %abs.wide = sext i48 %abs to i64
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i64 %abs.wide, ptr addrspace(1) %out4, align 4
  %ctpop = call i48 @llvm.ctpop.i48(i48 %x)
  %ctpop.wide = sext i48 %ctpop to i64
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i64 %ctpop.wide, ptr addrspace(1) %out6, align 4
  %bitreverse = call i48 @llvm.bitreverse.i48(i48 %x)
  %bitreverse.wide = sext i48 %bitreverse to i64
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i64 %bitreverse.wide, ptr addrspace(1) %out8, align 4
  %bswap = call i48 @llvm.bswap.i48(i48 %x)
  %bswap.wide = sext i48 %bswap to i64
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store i64 %bswap.wide, ptr addrspace(1) %out10, align 4
  ret void
}
