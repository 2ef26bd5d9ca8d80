; Saturating arithmetic, minima, maxima and three-way comparisons on i24.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer 0 0x7fffff 0xff800000 0xff800000 -1 0 4096 -4096 5 4097
; arg: buffer 0 1 1 -1 -1 0xff800000 2048 2048 -3 4095
; expect: 0 0 0 0 0 0 0 0 0 0
; expect: 0x7fffff 0x7ffffe 0xff800000 0x7ffffe 1 0x7fffff 1 0x7fffff 1 1
; expect: 0xff800001 0xff800000 0xff800001 0x7fffff 0xff800000 1 1 0xff800000 -1 1
; expect: 0xff800000 0xff800001 -1 0 0xff800000 -1 0xff800000 -1 -1 -1
; expect: -2 0 -1 0 -1 -1 -1 -1 0 0
; expect: 0xff800000 0x7fffff 0xff800000 0 0xff800000 0 0 0xff800000 1 -1
; expect: 6144 2048 6144 2048 2048 4096 2048 4096 1 1
; expect: -2048 -6144 -2048 -6144 -4096 2048 2048 -4096 -1 1
; expect: 2 8 -1 0 -3 5 5 -3 1 -1
; expect: 8192 2 8192 2 4095 4097 4095 4097 1 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i24 @llvm.sadd.sat.i24(i24, i24)
declare i24 @llvm.ssub.sat.i24(i24, i24)
declare i24 @llvm.uadd.sat.i24(i24, i24)
declare i24 @llvm.usub.sat.i24(i24, i24)
declare i24 @llvm.smin.i24(i24, i24)
declare i24 @llvm.smax.i24(i24, i24)
declare i24 @llvm.umin.i24(i24, i24)
declare i24 @llvm.umax.i24(i24, i24)
declare i8 @llvm.scmp.i8.i24(i24, i24)
declare i8 @llvm.ucmp.i8.i24(i24, i24)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i24
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y = trunc i32 %y.word to i24
  %row = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.sat = call i24 @llvm.sadd.sat.i24(i24 %x, i24 %y)
  %sadd.sat.wide = sext i24 %sadd.sat to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %sadd.sat.wide, ptr addrspace(1) %out0, align 4
  %ssub.sat = call i24 @llvm.ssub.sat.i24(i24 %x, i24 %y)
  %ssub.sat.wide = sext i24 %ssub.sat to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %ssub.sat.wide, ptr addrspace(1) %out1, align 4
  %uadd.sat = call i24 @llvm.uadd.sat.i24(i24 %x, i24 %y)
  %uadd.sat.wide = sext i24 %uadd.sat to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %uadd.sat.wide, ptr addrspace(1) %out2, align 4
  %usub.sat = call i24 @llvm.usub.sat.i24(i24 %x, i24 %y)
  %usub.sat.wide = sext i24 %usub.sat to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %usub.sat.wide, ptr addrspace(1) %out3, align 4
  %smin = call i24 @llvm.smin.i24(i24 %x, i24 %y)
  %smin.wide = sext i24 %smin to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %smin.wide, ptr addrspace(1) %out4, align 4
  %smax = call i24 @llvm.smax.i24(i24 %x, i24 %y)
  %smax.wide = sext i24 %smax to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %smax.wide, ptr addrspace(1) %out5, align 4
  %umin = call i24 @llvm.umin.i24(i24 %x, i24 %y)
  %umin.wide = sext i24 %umin to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %umin.wide, ptr addrspace(1) %out6, align 4
  %umax = call i24 @llvm.umax.i24(i24 %x, i24 %y)
  %umax.wide = sext i24 %umax to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %umax.wide, ptr addrspace(1) %out7, align 4
  %scmp = call i8 @llvm.scmp.i8.i24(i24 %x, i24 %y)
  %scmp.wide = sext i8 %scmp to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %scmp.wide, ptr addrspace(1) %out8, align 4
  %ucmp = call i8 @llvm.ucmp.i8.i24(i24 %x, i24 %y)
  %ucmp.wide = sext i8 %ucmp to i32
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store i32 %ucmp.wide, ptr addrspace(1) %out9, align 4
  ret void
}
