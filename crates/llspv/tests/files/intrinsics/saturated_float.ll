; Conversions that saturate, and make zero of a NaN.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 9
; arg: buffer 0x7fc00000 0x7f800000 0xff800000 0xbf666666 0x42ff0000 0xc3008000 0x437fe666 0x4f000000 0xdf000000
; expect: 0 0 0 0 0 0 0 0 0 0
; expect: 127 -1 0x7fffff -1 0x7fffffff -1 -1 0x7fffffff -1 -1
; expect: -128 0 0xff800000 0 0x80000000 0 0 0x80000000 0 0
; expect: 0 0 0 0 0 0 0 0 0 0
; expect: 127 127 127 127 127 127 127 0 127 0
; expect: -128 0 -128 0 -128 0 -128 -1 0 0
; expect: 127 -1 255 255 255 255 255 0 255 0
; expect: 127 -1 0x7fffff -1 0x7fffffff 0x80000000 0x80000000 0 0x80000000 0
; expect: -128 0 0xff800000 0 0x80000000 0 0 0x80000000 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i8 @llvm.fptosi.sat.i8.f32(float)
declare i8 @llvm.fptoui.sat.i8.f32(float)
declare i24 @llvm.fptosi.sat.i24.f32(float)
declare i24 @llvm.fptoui.sat.i24.f32(float)
declare i32 @llvm.fptosi.sat.i32.f32(float)
declare i32 @llvm.fptoui.sat.i32.f32(float)
declare i64 @llvm.fptosi.sat.i64.f32(float)
declare i64 @llvm.fptoui.sat.i64.f32(float)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %fptosi.sat = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  %fptosi.sat.wide = sext i8 %fptosi.sat to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %fptosi.sat.wide, ptr addrspace(1) %out0, align 4
  %fptoui.sat = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  %fptoui.sat.wide = sext i8 %fptoui.sat to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %fptoui.sat.wide, ptr addrspace(1) %out1, align 4
  %fptosi.sat.2 = call i24 @llvm.fptosi.sat.i24.f32(float %x)
  %fptosi.sat.2.wide = sext i24 %fptosi.sat.2 to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %fptosi.sat.2.wide, ptr addrspace(1) %out2, align 4
  %fptoui.sat.2 = call i24 @llvm.fptoui.sat.i24.f32(float %x)
  %fptoui.sat.2.wide = sext i24 %fptoui.sat.2 to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %fptoui.sat.2.wide, ptr addrspace(1) %out3, align 4
  %fptosi.sat.3 = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %fptosi.sat.3, ptr addrspace(1) %out4, align 4
  %fptoui.sat.3 = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %fptoui.sat.3, ptr addrspace(1) %out5, align 4
  %fptosi.sat.4 = call i64 @llvm.fptosi.sat.i64.f32(float %x)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i64 %fptosi.sat.4, ptr addrspace(1) %out6, align 4
  %fptoui.sat.4 = call i64 @llvm.fptoui.sat.i64.f32(float %x)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i64 %fptoui.sat.4, ptr addrspace(1) %out8, align 4
  ret void
}
