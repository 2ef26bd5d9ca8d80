; A lane of `llvm.vp.*` counts if its mask is set and it is below the length, which is 2 here. So only
; lane 1 is enabled, and the divisors of lanes 0 and 3 are zero.
; arg: 10 20 30 40
; arg: 1 2 3 4
; arg: 0 1 1 0
; arg: 2
; expect: 11 22 33 44
; expect: 20 80 240 640
; expect: 28 27 27 26
; expect: 1 1 0 0
; expect: 20 80 240 128
; expect: -2.0 -5.0 -7.0 -10.0
; expect: 2.5 5.0 7.5 10.0
; expect: 0 1 0 1
; expect: 2 5 7 10
; expect: 20
; expect: 21
; expect: 30
; expect: 5
; expect: 20.0
; expect: 1 20 3 4
; expect: 1 20 30 4
; expect: 1
; expect: 1
; expect: 20 10
; expect: 20 1 2 3
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %v, <4 x i32> %w, <4 x i32> %flags, i32 %length) {
  %m = icmp ne <4 x i32> %flags, zeroinitializer
  %x = sitofp <4 x i32> %v to <4 x float>
  %sum = call <4 x i32> @llvm.vp.add(<4 x i32> %v, <4 x i32> %w, <4 x i1> splat (i1 true), i32 4)
  store <4 x i32> %sum, ptr addrspace(1) %out, align 4
  %shifted = call <4 x i32> @llvm.vp.shl(<4 x i32> %v, <4 x i32> %w, <4 x i1> splat (i1 true), i32 4)
  %shifted.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %shifted, ptr addrspace(1) %shifted.at, align 4
  %zeros = call <4 x i32> @llvm.vp.ctlz(<4 x i32> %v, i1 false, <4 x i1> splat (i1 true), i32 4)
  %zeros.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %zeros, ptr addrspace(1) %zeros.at, align 4
  %less = call <4 x i1> @llvm.vp.icmp(<4 x i32> %v, <4 x i32> splat (i32 25), metadata !"slt", <4 x i1> splat (i1 true), i32 4)
  %less.word = zext <4 x i1> %less to <4 x i32>
  %less.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <4 x i32> %less.word, ptr addrspace(1) %less.at, align 4
  %bytes = call <4 x i8> @llvm.vp.trunc(<4 x i32> %shifted, <4 x i1> splat (i1 true), i32 4)
  %bytes.word = zext <4 x i8> %bytes to <4 x i32>
  %bytes.at = getelementptr i32, ptr addrspace(1) %out, i64 16
  store <4 x i32> %bytes.word, ptr addrspace(1) %bytes.at, align 4
  %thirds = call <4 x float> @llvm.vp.fdiv(<4 x float> %x, <4 x float> splat (float -4.0), <4 x i1> splat (i1 true), i32 4)
  %whole = call <4 x float> @llvm.vp.roundtozero(<4 x float> %thirds, <4 x i1> splat (i1 true), i32 4)
  %whole.at = getelementptr i32, ptr addrspace(1) %out, i64 20
  store <4 x float> %whole, ptr addrspace(1) %whole.at, align 4
  %negated = call <4 x float> @llvm.vp.fneg(<4 x float> %thirds, <4 x i1> splat (i1 true), i32 4)
  %negated.at = getelementptr i32, ptr addrspace(1) %out, i64 24
  store <4 x float> %negated, ptr addrspace(1) %negated.at, align 4
  %equal = call <4 x i1> @llvm.vp.fcmp(<4 x float> %whole, <4 x float> %thirds, metadata !"oeq", <4 x i1> splat (i1 true), i32 4)
  %equal.word = zext <4 x i1> %equal to <4 x i32>
  %equal.at = getelementptr i32, ptr addrspace(1) %out, i64 28
  store <4 x i32> %equal.word, ptr addrspace(1) %equal.at, align 4
  %converted = call <4 x i32> @llvm.vp.fptosi(<4 x float> %negated, <4 x i1> splat (i1 true), i32 4)
  %converted.at = getelementptr i32, ptr addrspace(1) %out, i64 32
  store <4 x i32> %converted, ptr addrspace(1) %converted.at, align 4
  %quotients = call <4 x i32> @llvm.vp.udiv(<4 x i32> %v, <4 x i32> %flags, <4 x i1> %m, i32 %length)
  %quotient = extractelement <4 x i32> %quotients, i32 1
  %quotient.at = getelementptr i32, ptr addrspace(1) %out, i64 36
  store i32 %quotient, ptr addrspace(1) %quotient.at, align 4
  %total = call i32 @llvm.vp.reduce.add(i32 1, <4 x i32> %v, <4 x i1> %m, i32 %length)
  %total.at = getelementptr i32, ptr addrspace(1) %out, i64 37
  store i32 %total, ptr addrspace(1) %total.at, align 4
  %greatest = call i32 @llvm.vp.reduce.smax(i32 5, <4 x i32> %v, <4 x i1> %m, i32 4)
  %greatest.at = getelementptr i32, ptr addrspace(1) %out, i64 38
  store i32 %greatest, ptr addrspace(1) %greatest.at, align 4
  %nothing = call i32 @llvm.vp.reduce.mul(i32 5, <4 x i32> %v, <4 x i1> %m, i32 0)
  %nothing.at = getelementptr i32, ptr addrspace(1) %out, i64 39
  store i32 %nothing, ptr addrspace(1) %nothing.at, align 4
  %least = call float @llvm.vp.reduce.fmin(float 99.0, <4 x float> %x, <4 x i1> %m, i32 4)
  %least.at = getelementptr i32, ptr addrspace(1) %out, i64 40
  store float %least, ptr addrspace(1) %least.at, align 4
  %merged = call <4 x i32> @llvm.vp.merge(<4 x i1> %m, <4 x i32> %v, <4 x i32> %w, i32 %length)
  %merged.at = getelementptr i32, ptr addrspace(1) %out, i64 41
  store <4 x i32> %merged, ptr addrspace(1) %merged.at, align 4
  %selected = call <4 x i32> @llvm.vp.select(<4 x i1> %m, <4 x i32> %v, <4 x i32> %w, i32 4)
  %selected.at = getelementptr i32, ptr addrspace(1) %out, i64 45
  store <4 x i32> %selected, ptr addrspace(1) %selected.at, align 4
  %first = call i32 @llvm.vp.cttz.elts(<4 x i32> %v, i1 false, <4 x i1> %m, i32 %length)
  %first.at = getelementptr i32, ptr addrspace(1) %out, i64 49
  store i32 %first, ptr addrspace(1) %first.at, align 4
  %missing = call i32 @llvm.vp.cttz.elts(<4 x i32> %v, i1 false, <4 x i1> %m, i32 1)
  %missing.at = getelementptr i32, ptr addrspace(1) %out, i64 50
  store i32 %missing, ptr addrspace(1) %missing.at, align 4
  %reversed = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> %v, <4 x i1> splat (i1 true), i32 %length)
  %turned = shufflevector <4 x i32> %reversed, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %turned.at = getelementptr i32, ptr addrspace(1) %out, i64 51
  store <2 x i32> %turned, ptr addrspace(1) %turned.at, align 4
  %spliced = call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %v, <4 x i32> %w, i32 -1, <4 x i1> splat (i1 true), i32 %length, i32 4)
  %spliced.at = getelementptr i32, ptr addrspace(1) %out, i64 53
  store <4 x i32> %spliced, ptr addrspace(1) %spliced.at, align 4
  ret void
}
