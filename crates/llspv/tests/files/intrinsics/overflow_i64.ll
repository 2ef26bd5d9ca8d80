; Arithmetic with overflow on i64, at both ends of the signed and the unsigned range.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer i64 0 0x7fffffffffffffff 0x8000000000000000 0x8000000000000000 0xffffffffffffffff 0 0x100000000
;   0xffffffff00000000 5 0x100000001
; arg: buffer i64 0 1 1 0xffffffffffffffff 0xffffffffffffffff 0x8000000000000000 0x80000000 0x80000000
;   0xfffffffffffffffd 0xffffffff
; expect: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; expect: 0 0x80000000 1 -2 0x7fffffff 0 -1 0x7fffffff 0 0 0x80000000 0 -2 0x7fffffff 0 -1 0x7fffffff 0
; expect: 1 0x80000000 0 -1 0x7fffffff 1 0 0x80000000 0 1 0x80000000 0 -1 0x7fffffff 0 0 0x80000000 0
; expect: -1 0x7fffffff 1 1 0x80000000 0 0 0x80000000 1 -1 0x7fffffff 1 1 0x80000000 1 0 0x80000000 1
; expect: -2 -1 0 0 0 0 1 0 0 -2 -1 1 0 0 0 1 0 1
; expect: 0 0x80000000 0 0 0x80000000 1 0 0 0 0 0x80000000 0 0 0x80000000 1 0 0 0
; expect: 0x80000000 1 0 0x80000000 0 0 0 0x80000000 1 0x80000000 1 0 0x80000000 0 0 0 0x80000000 0
; expect: 0x80000000 -1 0 0x80000000 -2 0 0 0x80000000 0 0x80000000 -1 0 0x80000000 -2 0 0 0x80000000 1
; expect: 2 0 0 8 0 0 -15 -1 0 2 0 1 8 0 1 -15 -1 1
; expect: 0 2 0 2 0 0 -1 -1 1 0 2 0 2 0 0 -1 -1 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.ssub.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.usub.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i64, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [2 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load i64, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [18 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.with.overflow = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %sadd.with.overflow.f0 = extractvalue { i64, i1 } %sadd.with.overflow, 0
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i64 %sadd.with.overflow.f0, ptr addrspace(1) %out0, align 4
  %sadd.with.overflow.f1 = extractvalue { i64, i1 } %sadd.with.overflow, 1
  %sadd.with.overflow.f1.wide = zext i1 %sadd.with.overflow.f1 to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %sadd.with.overflow.f1.wide, ptr addrspace(1) %out2, align 4
  %ssub.with.overflow = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %x, i64 %y)
  %ssub.with.overflow.f0 = extractvalue { i64, i1 } %ssub.with.overflow, 0
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i64 %ssub.with.overflow.f0, ptr addrspace(1) %out3, align 4
  %ssub.with.overflow.f1 = extractvalue { i64, i1 } %ssub.with.overflow, 1
  %ssub.with.overflow.f1.wide = zext i1 %ssub.with.overflow.f1 to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %ssub.with.overflow.f1.wide, ptr addrspace(1) %out5, align 4
  %smul.with.overflow = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %x, i64 %y)
  %smul.with.overflow.f0 = extractvalue { i64, i1 } %smul.with.overflow, 0
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i64 %smul.with.overflow.f0, ptr addrspace(1) %out6, align 4
  %smul.with.overflow.f1 = extractvalue { i64, i1 } %smul.with.overflow, 1
  %smul.with.overflow.f1.wide = zext i1 %smul.with.overflow.f1 to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %smul.with.overflow.f1.wide, ptr addrspace(1) %out8, align 4
  %uadd.with.overflow = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %uadd.with.overflow.f0 = extractvalue { i64, i1 } %uadd.with.overflow, 0
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store i64 %uadd.with.overflow.f0, ptr addrspace(1) %out9, align 4
  %uadd.with.overflow.f1 = extractvalue { i64, i1 } %uadd.with.overflow, 1
  %uadd.with.overflow.f1.wide = zext i1 %uadd.with.overflow.f1 to i32
  %out11 = getelementptr i32, ptr addrspace(1) %row, i64 11
  store i32 %uadd.with.overflow.f1.wide, ptr addrspace(1) %out11, align 4
  %usub.with.overflow = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %x, i64 %y)
  %usub.with.overflow.f0 = extractvalue { i64, i1 } %usub.with.overflow, 0
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store i64 %usub.with.overflow.f0, ptr addrspace(1) %out12, align 4
  %usub.with.overflow.f1 = extractvalue { i64, i1 } %usub.with.overflow, 1
  %usub.with.overflow.f1.wide = zext i1 %usub.with.overflow.f1 to i32
  %out14 = getelementptr i32, ptr addrspace(1) %row, i64 14
  store i32 %usub.with.overflow.f1.wide, ptr addrspace(1) %out14, align 4
  %umul.with.overflow = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 %y)
  %umul.with.overflow.f0 = extractvalue { i64, i1 } %umul.with.overflow, 0
  %out15 = getelementptr i32, ptr addrspace(1) %row, i64 15
  store i64 %umul.with.overflow.f0, ptr addrspace(1) %out15, align 4
  %umul.with.overflow.f1 = extractvalue { i64, i1 } %umul.with.overflow, 1
  %umul.with.overflow.f1.wide = zext i1 %umul.with.overflow.f1 to i32
  %out17 = getelementptr i32, ptr addrspace(1) %row, i64 17
  store i32 %umul.with.overflow.f1.wide, ptr addrspace(1) %out17, align 4
  ret void
}
