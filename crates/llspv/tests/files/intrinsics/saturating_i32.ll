; Saturating arithmetic, minima, maxima and three-way comparisons on i32.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer 0 0x7fffffff 0x80000000 0x80000000 -1 0 0x10000 0xffff0000 5 0x10001
; arg: buffer 0 1 1 -1 -1 0x80000000 32768 32768 -3 65535
; expect: 0 0 0 0 0 0 0 0 0 0
; expect: 0x7fffffff 0x7ffffffe 0x80000000 0x7ffffffe 1 0x7fffffff 1 0x7fffffff 1 1
; expect: 0x80000001 0x80000000 0x80000001 0x7fffffff 0x80000000 1 1 0x80000000 -1 1
; expect: 0x80000000 0x80000001 -1 0 0x80000000 -1 0x80000000 -1 -1 -1
; expect: -2 0 -1 0 -1 -1 -1 -1 0 0
; expect: 0x80000000 0x7fffffff 0x80000000 0 0x80000000 0 0 0x80000000 1 -1
; expect: 0x18000 32768 0x18000 32768 32768 0x10000 32768 0x10000 1 1
; expect: -32768 0xfffe8000 -32768 0xfffe8000 0xffff0000 32768 32768 0xffff0000 -1 1
; expect: 2 8 -1 0 -3 5 5 -3 1 -1
; expect: 0x20000 2 0x20000 2 65535 0x10001 65535 0x10001 1 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @llvm.sadd.sat.i32(i32, i32)
declare i32 @llvm.ssub.sat.i32(i32, i32)
declare i32 @llvm.uadd.sat.i32(i32, i32)
declare i32 @llvm.usub.sat.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
declare i8 @llvm.scmp.i8.i32(i32, i32)
declare i8 @llvm.ucmp.i8.i32(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load i32, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.sat = call i32 @llvm.sadd.sat.i32(i32 %x, i32 %y)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %sadd.sat, ptr addrspace(1) %out0, align 4
  %ssub.sat = call i32 @llvm.ssub.sat.i32(i32 %x, i32 %y)
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %ssub.sat, ptr addrspace(1) %out1, align 4
  %uadd.sat = call i32 @llvm.uadd.sat.i32(i32 %x, i32 %y)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %uadd.sat, ptr addrspace(1) %out2, align 4
  %usub.sat = call i32 @llvm.usub.sat.i32(i32 %x, i32 %y)
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %usub.sat, ptr addrspace(1) %out3, align 4
  %smin = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %smin, ptr addrspace(1) %out4, align 4
  %smax = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %smax, ptr addrspace(1) %out5, align 4
  %umin = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %umin, ptr addrspace(1) %out6, align 4
  %umax = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %umax, ptr addrspace(1) %out7, align 4
  %scmp = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
  %scmp.wide = sext i8 %scmp to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %scmp.wide, ptr addrspace(1) %out8, align 4
  %ucmp = call i8 @llvm.ucmp.i8.i32(i32 %x, i32 %y)
  %ucmp.wide = sext i8 %ucmp to i32
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store i32 %ucmp.wide, ptr addrspace(1) %out9, align 4
  ret void
}
