; arg: buffer 0x3fc00000 0
; expect: 1.5 3.5 -0.5 -0.5 0.0 -0.0 nan 4.0 2.0 0.0 f64 0.0 0.25
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %cell) {
  %a = atomicrmw fadd ptr addrspace(1) %cell, float 2.0 monotonic
  %b = atomicrmw fsub ptr addrspace(1) %cell, float 4.0 seq_cst
  %c = atomicrmw fmin ptr addrspace(1) %cell, float 0x7FF8000000000000 monotonic
  %d = atomicrmw fmax ptr addrspace(1) %cell, float 0.0 monotonic
  %e = atomicrmw fminimum ptr addrspace(1) %cell, float -0.0 monotonic
  %f = atomicrmw fmaximum ptr addrspace(1) %cell, float 0x7FF8000000000000 monotonic
  %g = atomicrmw fmax ptr addrspace(1) %cell, float 4.0 monotonic
  %h = atomicrmw fadd ptr addrspace(1) %cell, <2 x float> <float -2.0, float 1.0> monotonic
  %h0 = extractelement <2 x float> %h, i32 0
  %h1 = extractelement <2 x float> %h, i32 1
  %i = load atomic float, ptr addrspace(1) %cell acquire, align 4
  %wide = getelementptr double, ptr addrspace(1) %cell, i64 1
  %j = atomicrmw fadd ptr addrspace(1) %wide, double 0.25 monotonic
  %k = load atomic double, ptr addrspace(1) %wide monotonic, align 8
  store float %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store float %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store float %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store float %d, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store float %e, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store float %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store float %g, ptr addrspace(1) %out6
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store float %h0, ptr addrspace(1) %out7
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store float %i, ptr addrspace(1) %out8
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store float %h1, ptr addrspace(1) %out9
  %out10 = getelementptr i32, ptr addrspace(1) %out, i64 10
  store double %j, ptr addrspace(1) %out10
  %out12 = getelementptr i32, ptr addrspace(1) %out, i64 12
  store double %k, ptr addrspace(1) %out12
  ret void
}
