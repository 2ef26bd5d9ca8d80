; Sums and products go from the start value through the lanes in order. Only `fminimum` and `fmaximum` keep a NaN.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 2
; arg: buffer 0x4cbebc20 0x3f800000 0xccbebc20 0x3f800000 0x40000000 0x7fc00000 0xc0400000 0x40800000
; expect: 0x3f800000 0xdad529af 0xccbebc20 0x4cbebc20 0xccbebc20 0x4cbebc20
; expect: nan nan 0xc0400000 0x40800000 nan nan
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)
declare float @llvm.vector.reduce.fmul.v4f32(float, <4 x float>)
declare float @llvm.vector.reduce.fmin.v4f32(<4 x float>)
declare float @llvm.vector.reduce.fmax.v4f32(<4 x float>)
declare float @llvm.vector.reduce.fminimum.v4f32(<4 x float>)
declare float @llvm.vector.reduce.fmaximum.v4f32(<4 x float>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <4 x float>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i64 %id
  %vector.reduce.fadd = call float @llvm.vector.reduce.fadd.v4f32(float 3.0, <4 x float> %x)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store float %vector.reduce.fadd, ptr addrspace(1) %out0, align 4
  %vector.reduce.fmul = call float @llvm.vector.reduce.fmul.v4f32(float 3.0, <4 x float> %x)
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store float %vector.reduce.fmul, ptr addrspace(1) %out1, align 4
  %vector.reduce.fmin = call float @llvm.vector.reduce.fmin.v4f32(<4 x float> %x)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store float %vector.reduce.fmin, ptr addrspace(1) %out2, align 4
  %vector.reduce.fmax = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %x)
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store float %vector.reduce.fmax, ptr addrspace(1) %out3, align 4
  %vector.reduce.fminimum = call float @llvm.vector.reduce.fminimum.v4f32(<4 x float> %x)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store float %vector.reduce.fminimum, ptr addrspace(1) %out4, align 4
  %vector.reduce.fmaximum = call float @llvm.vector.reduce.fmaximum.v4f32(<4 x float> %x)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store float %vector.reduce.fmaximum, ptr addrspace(1) %out5, align 4
  ret void
}
