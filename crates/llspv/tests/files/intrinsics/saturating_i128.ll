; Saturating arithmetic, minima, maxima and three-way comparisons on i128.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer i64 0 0 0xffffffffffffffff 0x7fffffffffffffff 0 0x8000000000000000 0 0x8000000000000000
;   0xffffffffffffffff 0xffffffffffffffff 0 0 0 1 0 0xffffffffffffffff 5 0 1 1
; arg: buffer i64 0 0 1 0 1 0 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0
;   0x8000000000000000 0x8000000000000000 0 0x8000000000000000 0 0xfffffffffffffffd 0xffffffffffffffff
;   0xffffffffffffffff 0
; expect: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; expect: -1 -1 -1 0x7fffffff -2 -1 -1 0x7fffffff 0 0 0 0x80000000 -2 -1 -1 0x7fffffff 1 0 0 0 -1 -1 -1 0x7fffffff 1 0
;   0 0 -1 -1 -1 0x7fffffff 1 1
; expect: 1 0 0 0x80000000 0 0 0 0x80000000 1 0 0 0x80000000 -1 -1 -1 0x7fffffff 0 0 0 0x80000000 1 0 0 0 1 0 0 0 0 0
;   0 0x80000000 -1 1
; expect: 0 0 0 0x80000000 1 0 0 0x80000000 -1 -1 -1 -1 0 0 0 0 0 0 0 0x80000000 -1 -1 -1 -1 0 0 0 0x80000000 -1 -1 -1
;   -1 -1 -1
; expect: -2 -1 -1 -1 0 0 0 0 -1 -1 -1 -1 0 0 0 0 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 0 0
; expect: 0 0 0 0x80000000 -1 -1 -1 0x7fffffff 0 0 0 0x80000000 0 0 0 0 0 0 0 0x80000000 0 0 0 0 0 0 0 0 0 0 0
;   0x80000000 1 -1
; expect: 0 0x80000000 1 0 0 0x80000000 0 0 0 0x80000000 1 0 0 0x80000000 0 0 0 0x80000000 0 0 0 0 1 0 0 0x80000000 0
;   0 0 0 1 0 1 1
; expect: 0 0x80000000 -1 -1 0 0x80000000 -2 -1 0 0x80000000 -1 -1 0 0x80000000 -2 -1 0 0 -1 -1 0 0x80000000 0 0 0
;   0x80000000 0 0 0 0 -1 -1 -1 1
; expect: 2 0 0 0 8 0 0 0 -1 -1 -1 -1 0 0 0 0 -3 -1 -1 -1 5 0 0 0 5 0 0 0 -3 -1 -1 -1 1 -1
; expect: 0 0 2 0 2 0 0 0 0 0 2 0 2 0 0 0 -1 -1 0 0 1 0 1 0 -1 -1 0 0 1 0 1 0 1 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i128 @llvm.sadd.sat.i128(i128, i128)
declare i128 @llvm.ssub.sat.i128(i128, i128)
declare i128 @llvm.uadd.sat.i128(i128, i128)
declare i128 @llvm.usub.sat.i128(i128, i128)
declare i128 @llvm.smin.i128(i128, i128)
declare i128 @llvm.smax.i128(i128, i128)
declare i128 @llvm.umin.i128(i128, i128)
declare i128 @llvm.umax.i128(i128, i128)
declare i8 @llvm.scmp.i8.i128(i128, i128)
declare i8 @llvm.ucmp.i8.i128(i128, i128)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i128, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [4 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load i128, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [34 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.sat = call i128 @llvm.sadd.sat.i128(i128 %x, i128 %y)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i128 %sadd.sat, ptr addrspace(1) %out0, align 4
  %ssub.sat = call i128 @llvm.ssub.sat.i128(i128 %x, i128 %y)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i128 %ssub.sat, ptr addrspace(1) %out4, align 4
  %uadd.sat = call i128 @llvm.uadd.sat.i128(i128 %x, i128 %y)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i128 %uadd.sat, ptr addrspace(1) %out8, align 4
  %usub.sat = call i128 @llvm.usub.sat.i128(i128 %x, i128 %y)
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store i128 %usub.sat, ptr addrspace(1) %out12, align 4
  %smin = call i128 @llvm.smin.i128(i128 %x, i128 %y)
  %out16 = getelementptr i32, ptr addrspace(1) %row, i64 16
  store i128 %smin, ptr addrspace(1) %out16, align 4
  %smax = call i128 @llvm.smax.i128(i128 %x, i128 %y)
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store i128 %smax, ptr addrspace(1) %out20, align 4
  %umin = call i128 @llvm.umin.i128(i128 %x, i128 %y)
  %out24 = getelementptr i32, ptr addrspace(1) %row, i64 24
  store i128 %umin, ptr addrspace(1) %out24, align 4
  %umax = call i128 @llvm.umax.i128(i128 %x, i128 %y)
  %out28 = getelementptr i32, ptr addrspace(1) %row, i64 28
  store i128 %umax, ptr addrspace(1) %out28, align 4
  %scmp = call i8 @llvm.scmp.i8.i128(i128 %x, i128 %y)
  %scmp.wide = sext i8 %scmp to i32
  %out32 = getelementptr i32, ptr addrspace(1) %row, i64 32
  store i32 %scmp.wide, ptr addrspace(1) %out32, align 4
  %ucmp = call i8 @llvm.ucmp.i8.i128(i128 %x, i128 %y)
  %ucmp.wide = sext i8 %ucmp to i32
  %out33 = getelementptr i32, ptr addrspace(1) %row, i64 33
  store i32 %ucmp.wide, ptr addrspace(1) %out33, align 4
  ret void
}
