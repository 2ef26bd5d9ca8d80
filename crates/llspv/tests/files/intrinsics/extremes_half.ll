; `minimum` and `maximum` keep a NaN and the `num` forms drop it. All four put -0 below +0.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 8
; arg: buffer 15360 16384 0 32768 32256 15360 32256 31744
; arg: buffer 16384 48128 32768 0 15360 32256 32256 64512
; expect: 15360 16384 15360 16384
; expect: 48128 16384 48128 16384
; expect: 32768 0 32768 0
; expect: 32768 0 32768 0
; expect: f16 nan i16 0 i32 f16 nan i16 0 i32 15360 15360
; expect: f16 nan i16 0 i32 f16 nan i16 0 i32 15360 15360
; expect: f16 nan i16 0 i32 f16 nan i16 0 i32 f16 nan i16 0 i32 f16 nan i16 0 i32
; expect: 64512 31744 64512 31744
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare half @llvm.minimum.f16(half, half)
declare half @llvm.maximum.f16(half, half)
declare half @llvm.minimumnum.f16(half, half)
declare half @llvm.maximumnum.f16(half, half)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load i32, ptr addrspace(1) %x.at, align 4
  %x.bits = trunc i32 %x.word to i16
  %x = bitcast i16 %x.bits to half
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load i32, ptr addrspace(1) %y.at, align 4
  %y.bits = trunc i32 %y.word to i16
  %y = bitcast i16 %y.bits to half
  %row = getelementptr [4 x i32], ptr addrspace(1) %out, i64 %id
  %minimum = call half @llvm.minimum.f16(half %x, half %y)
  %minimum.bits = bitcast half %minimum to i16
  %minimum.bits.wide = zext i16 %minimum.bits to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %minimum.bits.wide, ptr addrspace(1) %out0, align 4
  %maximum = call half @llvm.maximum.f16(half %x, half %y)
  %maximum.bits = bitcast half %maximum to i16
  %maximum.bits.wide = zext i16 %maximum.bits to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %maximum.bits.wide, ptr addrspace(1) %out1, align 4
  %minimumnum = call half @llvm.minimumnum.f16(half %x, half %y)
  %minimumnum.bits = bitcast half %minimumnum to i16
  %minimumnum.bits.wide = zext i16 %minimumnum.bits to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %minimumnum.bits.wide, ptr addrspace(1) %out2, align 4
  %maximumnum = call half @llvm.maximumnum.f16(half %x, half %y)
  %maximumnum.bits = bitcast half %maximumnum to i16
  %maximumnum.bits.wide = zext i16 %maximumnum.bits to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %maximumnum.bits.wide, ptr addrspace(1) %out3, align 4
  ret void
}
