; Funnel shifts, rotations and saturating shifts of i24, by zero and by the width too.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 8
; arg: buffer 0xff812345 0xff812345 0xff812345 0xff812345 0xff812345 3 -3 1
; arg: buffer 0x7edcba 0x7edcba 0x7edcba 0x7edcba 0x7edcba 0x7edcba 0x7edcba 0x7edcba
; arg: buffer 0 1 23 24 29 2 2 -1
; expect: 0xff812345 0x7edcba 0xff812345 0xff812345 0x91a2b 0xffafdb97 0xff812345 0xff812345
; expect: 0x2468a 0xffbf6e5d 0x2468b 0xffc091a2 0x91a2b 0xffafdb97 0xff800000 -1
; expect: 0xffbf6e5d 0x2468a 0xffc091a2 0x2468b 0x91a2b 0xffafdb97 0xff800000 -1
; expect: 0xff812345 0x7edcba 0xff812345 0xff812345 0x91a2b 0xffafdb97 0xff812345 0xff812345
; expect: 0x2468af 0x2bf6e5 0x2468b0 0x2c091a 0x91a2b 0xffafdb97 0xff800000 -1
; expect: 13 0xffdfb72e 12 0xffc00000 27 0x6fdb97 12 12
; expect: -11 0x5fb72e -9 0x7fffff -21 0xffafdb97 -12 -1
; expect: 49006 765 32768 512 11 0x2fdb97 32768 32768
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i24 @llvm.fshl.i24(i24, i24, i24)
declare i24 @llvm.fshr.i24(i24, i24, i24)
declare i24 @llvm.sshl.sat.i24(i24, i24)
declare i24 @llvm.ushl.sat.i24(i24, i24)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %zs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i24
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y = trunc i32 %y.word to i24
  %z.at = getelementptr [1 x i32], ptr addrspace(1) %zs, i64 %id
  %z.word = load i32, ptr addrspace(1) %z.at, align 4
  %z = trunc i32 %z.word to i24
  %row = getelementptr [8 x i32], ptr addrspace(1) %out, i64 %id
  %fshl = call i24 @llvm.fshl.i24(i24 %x, i24 %y, i24 %z)
  %fshl.wide = sext i24 %fshl to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %fshl.wide, ptr addrspace(1) %out0, align 4
  %fshr = call i24 @llvm.fshr.i24(i24 %x, i24 %y, i24 %z)
  %fshr.wide = sext i24 %fshr to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %fshr.wide, ptr addrspace(1) %out1, align 4
  %fshl.2 = call i24 @llvm.fshl.i24(i24 %x, i24 %x, i24 %z)
  %fshl.2.wide = sext i24 %fshl.2 to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %fshl.2.wide, ptr addrspace(1) %out2, align 4
  %fshr.2 = call i24 @llvm.fshr.i24(i24 %x, i24 %x, i24 %z)
  %fshr.2.wide = sext i24 %fshr.2 to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %fshr.2.wide, ptr addrspace(1) %out3, align 4
  %fshl.3 = call i24 @llvm.fshl.i24(i24 %x, i24 %y, i24 27)
  %fshl.3.wide = sext i24 %fshl.3 to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %fshl.3.wide, ptr addrspace(1) %out4, align 4
  %fshr.3 = call i24 @llvm.fshr.i24(i24 %x, i24 %y, i24 27)
  %fshr.3.wide = sext i24 %fshr.3 to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %fshr.3.wide, ptr addrspace(1) %out5, align 4
  %amount = urem i24 %z, 24
  %sshl.sat = call i24 @llvm.sshl.sat.i24(i24 %x, i24 %amount)
  %sshl.sat.wide = sext i24 %sshl.sat to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %sshl.sat.wide, ptr addrspace(1) %out6, align 4
  %ushl.sat = call i24 @llvm.ushl.sat.i24(i24 %x, i24 %amount)
  %ushl.sat.wide = sext i24 %ushl.sat to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %ushl.sat.wide, ptr addrspace(1) %out7, align 4
  ret void
}
