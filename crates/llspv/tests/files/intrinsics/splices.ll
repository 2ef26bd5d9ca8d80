; Splices in both directions, and interleaving by factors other than two.
; arg: 10 20 30 40
; arg: 1 2 3 4
; expect: 20 30 40 1
; expect: 40 1 2 3
; expect: 10 20 30 40
; expect: 10 1 7 20 2 8
; expect: 20 2
; expect: 40 4
; expect: 113
; expect: 112.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %v, <4 x i32> %w) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %w, <2 x i32> <i32 0, i32 1>
  %b = shufflevector <4 x i32> %v, <4 x i32> %w, <2 x i32> <i32 4, i32 5>
  %all = shufflevector <4 x i32> %v, <4 x i32> %w, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %left = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %v, <4 x i32> %w, i32 1)
  store <4 x i32> %left, ptr addrspace(1) %out, align 4
  %right = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %v, <4 x i32> %w, i32 1)
  %right.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %right, ptr addrspace(1) %right.at, align 4
  %whole = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %v, <4 x i32> %w, i32 4)
  %whole.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %whole, ptr addrspace(1) %whole.at, align 4
  %three = call <6 x i32> @llvm.vector.interleave3(<2 x i32> %a, <2 x i32> %b, <2 x i32> <i32 7, i32 8>)
  %three.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <6 x i32> %three, ptr addrspace(1) %three.at, align 4
  %parts = call { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave4(<8 x i32> %all)
  %second = extractvalue { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } %parts, 1
  %second.at = getelementptr i32, ptr addrspace(1) %out, i64 18
  store <2 x i32> %second, ptr addrspace(1) %second.at, align 4
  %fourth = extractvalue { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } %parts, 3
  %fourth.at = getelementptr i32, ptr addrspace(1) %out, i64 20
  store <2 x i32> %fourth, ptr addrspace(1) %fourth.at, align 4
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> %b, <8 x i32> %all)
  ; Which lanes go to which partial sum is left open, so only the total is checked.
  %total = call i32 @llvm.vector.reduce.add(<2 x i32> %sums)
  %total.at = getelementptr i32, ptr addrspace(1) %out, i64 22
  store i32 %total, ptr addrspace(1) %total.at, align 4
  %floats = sitofp <8 x i32> %all to <8 x float>
  %float_sums = call <4 x float> @llvm.vector.partial.reduce.fadd(<4 x float> splat (float 0.5), <8 x float> %floats)
  %float_total = call float @llvm.vector.reduce.fadd(float 0.0, <4 x float> %float_sums)
  %float_total.at = getelementptr i32, ptr addrspace(1) %out, i64 23
  store float %float_total, ptr addrspace(1) %float_total.at, align 4
  ret void
}
