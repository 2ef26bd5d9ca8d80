; One value of each class, from a signalling NaN to +infinity, against sets of classes.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 10
; arg: buffer 31745 32256 64512 48128 32769 32768 0 1023 31743 31744
; expect: 0 1 1 0 0 1 0 1
; expect: 0 1 1 0 0 0 1 1
; expect: 0 1 0 0 1 1 0 1
; expect: 0 1 0 1 1 0 1 0
; expect: 0 1 0 1 1 1 0 0
; expect: 0 1 0 1 1 0 1 0
; expect: 0 1 0 1 0 1 0 0
; expect: 0 1 0 1 0 0 1 0
; expect: 0 1 0 1 0 1 0 0
; expect: 0 1 0 0 0 0 1 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i1 @llvm.is.fpclass.f16(half, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x.bits = trunc i32 %x.word to i16
  %x = bitcast i16 %x.bits to half
  %row = getelementptr [8 x i32], ptr addrspace(1) %out, i64 %id
  %is.fpclass = call i1 @llvm.is.fpclass.f16(half %x, i32 0)
  %is.fpclass.wide = zext i1 %is.fpclass to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %is.fpclass.wide, ptr addrspace(1) %out0, align 4
  %is.fpclass.2 = call i1 @llvm.is.fpclass.f16(half %x, i32 1023)
  %is.fpclass.2.wide = zext i1 %is.fpclass.2 to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %is.fpclass.2.wide, ptr addrspace(1) %out1, align 4
  %is.fpclass.3 = call i1 @llvm.is.fpclass.f16(half %x, i32 3)
  %is.fpclass.3.wide = zext i1 %is.fpclass.3 to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %is.fpclass.3.wide, ptr addrspace(1) %out2, align 4
  %is.fpclass.4 = call i1 @llvm.is.fpclass.f16(half %x, i32 504)
  %is.fpclass.4.wide = zext i1 %is.fpclass.4 to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %is.fpclass.4.wide, ptr addrspace(1) %out3, align 4
  %is.fpclass.5 = call i1 @llvm.is.fpclass.f16(half %x, i32 60)
  %is.fpclass.5.wide = zext i1 %is.fpclass.5 to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %is.fpclass.5.wide, ptr addrspace(1) %out4, align 4
  %is.fpclass.6 = call i1 @llvm.is.fpclass.f16(half %x, i32 341)
  %is.fpclass.6.wide = zext i1 %is.fpclass.6 to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %is.fpclass.6.wide, ptr addrspace(1) %out5, align 4
  %is.fpclass.7 = call i1 @llvm.is.fpclass.f16(half %x, i32 682)
  %is.fpclass.7.wide = zext i1 %is.fpclass.7 to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %is.fpclass.7.wide, ptr addrspace(1) %out6, align 4
  %is.fpclass.8 = call i1 @llvm.is.fpclass.f16(half %x, i32 519)
  %is.fpclass.8.wide = zext i1 %is.fpclass.8 to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %is.fpclass.8.wide, ptr addrspace(1) %out7, align 4
  ret void
}
