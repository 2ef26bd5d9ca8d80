; Arithmetic with overflow on i24, at both ends of the signed and the unsigned range.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer 0 0x7fffff 0xff800000 0xff800000 -1 0 4096 -4096 5 4097
; arg: buffer 0 1 1 -1 -1 0xff800000 2048 2048 -3 4095
; expect: 0 0 0 0 0 0 0 0 0 0 0 0
; expect: 0xff800000 1 0x7ffffe 0 0x7fffff 0 0xff800000 0 0x7ffffe 0 0x7fffff 0
; expect: 0xff800001 0 0x7fffff 1 0xff800000 0 0xff800001 0 0x7fffff 0 0xff800000 0
; expect: 0x7fffff 1 0xff800001 0 0xff800000 1 0x7fffff 1 0xff800001 1 0xff800000 1
; expect: -2 0 0 0 1 0 -2 1 0 0 1 1
; expect: 0xff800000 0 0xff800000 1 0 0 0xff800000 0 0xff800000 1 0 0
; expect: 6144 0 2048 0 0xff800000 1 6144 0 2048 0 0xff800000 0
; expect: -2048 0 -6144 0 0xff800000 0 -2048 0 -6144 0 0xff800000 1
; expect: 2 0 8 0 -15 0 2 1 8 1 -15 1
; expect: 8192 0 2 0 -1 1 8192 0 2 0 -1 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare { i24, i1 } @llvm.sadd.with.overflow.i24(i24, i24)
declare { i24, i1 } @llvm.ssub.with.overflow.i24(i24, i24)
declare { i24, i1 } @llvm.smul.with.overflow.i24(i24, i24)
declare { i24, i1 } @llvm.uadd.with.overflow.i24(i24, i24)
declare { i24, i1 } @llvm.usub.with.overflow.i24(i24, i24)
declare { i24, i1 } @llvm.umul.with.overflow.i24(i24, i24)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x = trunc i32 %x.word to i24
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y = trunc i32 %y.word to i24
  %row = getelementptr [12 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.with.overflow = call { i24, i1 } @llvm.sadd.with.overflow.i24(i24 %x, i24 %y)
  %sadd.with.overflow.f0 = extractvalue { i24, i1 } %sadd.with.overflow, 0
  %sadd.with.overflow.f0.wide = sext i24 %sadd.with.overflow.f0 to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %sadd.with.overflow.f0.wide, ptr addrspace(1) %out0, align 4
  %sadd.with.overflow.f1 = extractvalue { i24, i1 } %sadd.with.overflow, 1
  %sadd.with.overflow.f1.wide = zext i1 %sadd.with.overflow.f1 to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %sadd.with.overflow.f1.wide, ptr addrspace(1) %out1, align 4
  %ssub.with.overflow = call { i24, i1 } @llvm.ssub.with.overflow.i24(i24 %x, i24 %y)
  %ssub.with.overflow.f0 = extractvalue { i24, i1 } %ssub.with.overflow, 0
  %ssub.with.overflow.f0.wide = sext i24 %ssub.with.overflow.f0 to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %ssub.with.overflow.f0.wide, ptr addrspace(1) %out2, align 4
  %ssub.with.overflow.f1 = extractvalue { i24, i1 } %ssub.with.overflow, 1
  %ssub.with.overflow.f1.wide = zext i1 %ssub.with.overflow.f1 to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %ssub.with.overflow.f1.wide, ptr addrspace(1) %out3, align 4
  %smul.with.overflow = call { i24, i1 } @llvm.smul.with.overflow.i24(i24 %x, i24 %y)
  %smul.with.overflow.f0 = extractvalue { i24, i1 } %smul.with.overflow, 0
  %smul.with.overflow.f0.wide = sext i24 %smul.with.overflow.f0 to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %smul.with.overflow.f0.wide, ptr addrspace(1) %out4, align 4
  %smul.with.overflow.f1 = extractvalue { i24, i1 } %smul.with.overflow, 1
  %smul.with.overflow.f1.wide = zext i1 %smul.with.overflow.f1 to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %smul.with.overflow.f1.wide, ptr addrspace(1) %out5, align 4
  %uadd.with.overflow = call { i24, i1 } @llvm.uadd.with.overflow.i24(i24 %x, i24 %y)
  %uadd.with.overflow.f0 = extractvalue { i24, i1 } %uadd.with.overflow, 0
  %uadd.with.overflow.f0.wide = sext i24 %uadd.with.overflow.f0 to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %uadd.with.overflow.f0.wide, ptr addrspace(1) %out6, align 4
  %uadd.with.overflow.f1 = extractvalue { i24, i1 } %uadd.with.overflow, 1
  %uadd.with.overflow.f1.wide = zext i1 %uadd.with.overflow.f1 to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %uadd.with.overflow.f1.wide, ptr addrspace(1) %out7, align 4
  %usub.with.overflow = call { i24, i1 } @llvm.usub.with.overflow.i24(i24 %x, i24 %y)
  %usub.with.overflow.f0 = extractvalue { i24, i1 } %usub.with.overflow, 0
  %usub.with.overflow.f0.wide = sext i24 %usub.with.overflow.f0 to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %usub.with.overflow.f0.wide, ptr addrspace(1) %out8, align 4
  %usub.with.overflow.f1 = extractvalue { i24, i1 } %usub.with.overflow, 1
  %usub.with.overflow.f1.wide = zext i1 %usub.with.overflow.f1 to i32
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store i32 %usub.with.overflow.f1.wide, ptr addrspace(1) %out9, align 4
  %umul.with.overflow = call { i24, i1 } @llvm.umul.with.overflow.i24(i24 %x, i24 %y)
  %umul.with.overflow.f0 = extractvalue { i24, i1 } %umul.with.overflow, 0
  %umul.with.overflow.f0.wide = sext i24 %umul.with.overflow.f0 to i32
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store i32 %umul.with.overflow.f0.wide, ptr addrspace(1) %out10, align 4
  %umul.with.overflow.f1 = extractvalue { i24, i1 } %umul.with.overflow, 1
  %umul.with.overflow.f1.wide = zext i1 %umul.with.overflow.f1 to i32
  %out11 = getelementptr i32, ptr addrspace(1) %row, i64 11
  store i32 %umul.with.overflow.f1.wide, ptr addrspace(1) %out11, align 4
  ret void
}
