; Without `nsz`, `minnum` and `maxnum` order -0 below +0 and still ignore a NaN.
; arg: 0.0
; arg: -0.0
; arg: nan
; expect: -0.0 -0.0
; expect: 0.0 0.0
; expect: f64 -0.0 -0.0
; expect: 0.0 0.0
; expect: 0.0 -0.0
; expect: 0.0
; expect: -0.0
; expect: -0.0
; expect: -0.0
; expect: 0.0
; expect: 0.0
; expect: -0.0 -0.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %plus, float %minus, float %nan) {
  %half = insertelement <2 x float> poison, float %plus, i32 0
  %up = insertelement <2 x float> %half, float %minus, i32 1
  %down = shufflevector <2 x float> %up, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %wide_up = fpext <2 x float> %up to <2 x double>
  %wide_down = fpext <2 x float> %down to <2 x double>
  %min = call <2 x float> @llvm.minnum(<2 x float> %up, <2 x float> %down)
  store <2 x float> %min, ptr addrspace(1) %out, align 4
  %max = call <2 x float> @llvm.maxnum(<2 x float> %up, <2 x float> %down)
  %max.at = getelementptr i32, ptr addrspace(1) %out, i64 2
  store <2 x float> %max, ptr addrspace(1) %max.at, align 4
  %wide = call <2 x double> @llvm.minnum(<2 x double> %wide_up, <2 x double> %wide_down)
  %wide.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <2 x double> %wide, ptr addrspace(1) %wide.at, align 4
  %rectified = call <2 x float> @llvm.maxnum(<2 x float> %up, <2 x float> zeroinitializer)
  %rectified.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <2 x float> %rectified, ptr addrspace(1) %rectified.at, align 4
  %clipped = call <2 x float> @llvm.minnum(<2 x float> zeroinitializer, <2 x float> %up)
  %clipped.at = getelementptr i32, ptr addrspace(1) %out, i64 10
  store <2 x float> %clipped, ptr addrspace(1) %clipped.at, align 4
  %number = call float @llvm.minnum(float %nan, float %plus)
  %number.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store float %number, ptr addrspace(1) %number.at, align 4
  %other_number = call float @llvm.maxnum(float %minus, float %nan)
  %other_number.at = getelementptr i32, ptr addrspace(1) %out, i64 13
  store float %other_number, ptr addrspace(1) %other_number.at, align 4
  %least = call float @llvm.vector.reduce.fmin(<2 x float> %up)
  %least.at = getelementptr i32, ptr addrspace(1) %out, i64 14
  store float %least, ptr addrspace(1) %least.at, align 4
  %least_again = call float @llvm.vector.reduce.fmin(<2 x float> %down)
  %least_again.at = getelementptr i32, ptr addrspace(1) %out, i64 15
  store float %least_again, ptr addrspace(1) %least_again.at, align 4
  %greatest = call float @llvm.vector.reduce.fmax(<2 x float> %up)
  %greatest.at = getelementptr i32, ptr addrspace(1) %out, i64 16
  store float %greatest, ptr addrspace(1) %greatest.at, align 4
  %greatest_again = call float @llvm.vector.reduce.fmax(<2 x float> %down)
  %greatest_again.at = getelementptr i32, ptr addrspace(1) %out, i64 17
  store float %greatest_again, ptr addrspace(1) %greatest_again.at, align 4
  %strict = call <2 x float> @llvm.experimental.constrained.minnum(<2 x float> %up, <2 x float> %down, metadata !"fpexcept.ignore")
  %strict.at = getelementptr i32, ptr addrspace(1) %out, i64 18
  store <2 x float> %strict, ptr addrspace(1) %strict.at, align 4
  ret void
}
