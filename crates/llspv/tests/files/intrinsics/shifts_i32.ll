; Funnel shifts, rotations and saturating shifts of i32, by zero and by the width too.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 8
; arg: buffer 0x81234567 0x81234567 0x81234567 0x81234567 0x81234567 3 -3 1
; arg: buffer 0x7edcba98 0x7edcba98 0x7edcba98 0x7edcba98 0x7edcba98 0x7edcba98 0x7edcba98 0x7edcba98
; arg: buffer 0 1 31 32 37 2 2 -1
; expect: 0x81234567 0x7edcba98 0x81234567 0x81234567 0x91a2b3b 0xefdb9753 0x81234567 0x81234567
; expect: 0x2468ace 0xbf6e5d4c 0x2468acf 0xc091a2b3 0x91a2b3b 0xefdb9753 0x80000000 -1
; expect: 0xbf6e5d4c 0x2468ace 0xc091a2b3 0x2468acf 0x91a2b3b 0xefdb9753 0x80000000 -1
; expect: 0x81234567 0x7edcba98 0x81234567 0x81234567 0x91a2b3b 0xefdb9753 0x81234567 0x81234567
; expect: 0x2468acef 0x3bf6e5d4 0x2468acf0 0x3c091a2b 0x91a2b3b 0xefdb9753 0x80000000 -1
; expect: 13 0xdfb72ea6 12 0xc0000000 27 0x6fdb9753 12 12
; expect: -11 0x5fb72ea6 -9 0x7fffffff -21 0xafdb9753 -12 -1
; expect: 0xbf6e5d4c 2 0x80000000 2 11 0x2fdb9753 0x7fffffff 0x80000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.fshr.i32(i32, i32, i32)
declare i32 @llvm.sshl.sat.i32(i32, i32)
declare i32 @llvm.ushl.sat.i32(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %zs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load i32, ptr addrspace(1) %y.at, align 4
  %z.at = getelementptr [1 x i32], ptr addrspace(1) %zs, i64 %id
  %z = load i32, ptr addrspace(1) %z.at, align 4
  %row = getelementptr [8 x i32], ptr addrspace(1) %out, i64 %id
  %fshl = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 %z)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %fshl, ptr addrspace(1) %out0, align 4
  %fshr = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 %z)
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %fshr, ptr addrspace(1) %out1, align 4
  %fshl.2 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %z)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %fshl.2, ptr addrspace(1) %out2, align 4
  %fshr.2 = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %z)
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %fshr.2, ptr addrspace(1) %out3, align 4
  %fshl.3 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 35)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %fshl.3, ptr addrspace(1) %out4, align 4
  %fshr.3 = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 35)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %fshr.3, ptr addrspace(1) %out5, align 4
  %amount = urem i32 %z, 32
  %sshl.sat = call i32 @llvm.sshl.sat.i32(i32 %x, i32 %amount)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %sshl.sat, ptr addrspace(1) %out6, align 4
  %ushl.sat = call i32 @llvm.ushl.sat.i32(i32 %x, i32 %amount)
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %ushl.sat, ptr addrspace(1) %out7, align 4
  ret void
}
