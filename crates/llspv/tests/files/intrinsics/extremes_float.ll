; `minimum` and `maximum` keep a NaN and the `num` forms drop it. All four put -0 below +0.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 8
; arg: buffer 0x3f800000 0x40000000 0 0x80000000 0x7fc00000 0x3f800000 0x7fc00000 0x7f800000
; arg: buffer 0x40000000 0xbf800000 0x80000000 0 0x3f800000 0x7fc00000 0x7fc00000 0xff800000
; expect: 0x3f800000 0x40000000 0x3f800000 0x40000000
; expect: 0xbf800000 0x40000000 0xbf800000 0x40000000
; expect: 0x80000000 0 0x80000000 0
; expect: 0x80000000 0 0x80000000 0
; expect: nan nan 0x3f800000 0x3f800000
; expect: nan nan 0x3f800000 0x3f800000
; expect: nan nan nan nan
; expect: 0xff800000 0x7f800000 0xff800000 0x7f800000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
declare float @llvm.maximumnum.f32(float, float)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [1 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load float, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [4 x i32], ptr addrspace(1) %out, i64 %id
  %minimum = call float @llvm.minimum.f32(float %x, float %y)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store float %minimum, ptr addrspace(1) %out0, align 4
  %maximum = call float @llvm.maximum.f32(float %x, float %y)
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store float %maximum, ptr addrspace(1) %out1, align 4
  %minimumnum = call float @llvm.minimumnum.f32(float %x, float %y)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store float %minimumnum, ptr addrspace(1) %out2, align 4
  %maximumnum = call float @llvm.maximumnum.f32(float %x, float %y)
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store float %maximumnum, ptr addrspace(1) %out3, align 4
  ret void
}
