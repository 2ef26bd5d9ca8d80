; With one bit, the signed range is -1 to 0.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 4
; arg: buffer 0 0 -1 -1
; arg: buffer 0 -1 0 -1
; expect: 0 0 0 0 0 0 0 0 0 0
; expect: 1 0 1 0 1 0 0 1 1 -1
; expect: 1 1 1 1 1 0 0 1 -1 1
; expect: 1 0 1 0 1 1 1 1 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i1 @llvm.sadd.sat.i1(i1, i1)
declare i1 @llvm.ssub.sat.i1(i1, i1)
declare i1 @llvm.uadd.sat.i1(i1, i1)
declare i1 @llvm.usub.sat.i1(i1, i1)
declare i1 @llvm.smin.i1(i1, i1)
declare i1 @llvm.smax.i1(i1, i1)
declare i1 @llvm.umin.i1(i1, i1)
declare i1 @llvm.umax.i1(i1, i1)
declare i8 @llvm.scmp.i8.i1(i1, i1)
declare i8 @llvm.ucmp.i8.i1(i1, i1)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i1
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y = trunc i32 %y.word to i1
  %row = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.sat = call i1 @llvm.sadd.sat.i1(i1 %x, i1 %y)
  %sadd.sat.wide = zext i1 %sadd.sat to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %sadd.sat.wide, ptr addrspace(1) %out0, align 4
  %ssub.sat = call i1 @llvm.ssub.sat.i1(i1 %x, i1 %y)
  %ssub.sat.wide = zext i1 %ssub.sat to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %ssub.sat.wide, ptr addrspace(1) %out1, align 4
  %uadd.sat = call i1 @llvm.uadd.sat.i1(i1 %x, i1 %y)
  %uadd.sat.wide = zext i1 %uadd.sat to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %uadd.sat.wide, ptr addrspace(1) %out2, align 4
  %usub.sat = call i1 @llvm.usub.sat.i1(i1 %x, i1 %y)
  %usub.sat.wide = zext i1 %usub.sat to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %usub.sat.wide, ptr addrspace(1) %out3, align 4
  %smin = call i1 @llvm.smin.i1(i1 %x, i1 %y)
  %smin.wide = zext i1 %smin to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %smin.wide, ptr addrspace(1) %out4, align 4
  %smax = call i1 @llvm.smax.i1(i1 %x, i1 %y)
  %smax.wide = zext i1 %smax to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %smax.wide, ptr addrspace(1) %out5, align 4
  %umin = call i1 @llvm.umin.i1(i1 %x, i1 %y)
  %umin.wide = zext i1 %umin to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %umin.wide, ptr addrspace(1) %out6, align 4
  %umax = call i1 @llvm.umax.i1(i1 %x, i1 %y)
  %umax.wide = zext i1 %umax to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %umax.wide, ptr addrspace(1) %out7, align 4
  %scmp = call i8 @llvm.scmp.i8.i1(i1 %x, i1 %y)
  %scmp.wide = sext i8 %scmp to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %scmp.wide, ptr addrspace(1) %out8, align 4
  %ucmp = call i8 @llvm.ucmp.i8.i1(i1 %x, i1 %y)
  %ucmp.wide = sext i8 %ucmp to i32
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store i32 %ucmp.wide, ptr addrspace(1) %out9, align 4
  ret void
}
