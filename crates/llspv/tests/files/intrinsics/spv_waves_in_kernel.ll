; Votes, reductions and scans across a sub-group of four work items, and functions of floats.
; llvm: 23
; global: 4
; local: 4
; expect: 10 0 4 1 2 0 1 0 1 2 1 20 5.0
; expect: 10 1 4 1 2 1 1 0 0 1 1 20 5.0
; expect: 10 3 4 1 2 1 1 0 0 4 1 20 5.0
; expect: 10 6 4 1 2 2 1 0 0 3 1 20 5.0
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %x = add i32 %id, 1
  %odd = trunc i32 %x to i1
  %sum = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %x)
  %before = call i32 @llvm.spv.wave.prefix.sum.i32(i32 %x)
  %most = call i32 @llvm.spv.wave.reduce.max.i32(i32 %x)
  %least = call i32 @llvm.spv.wave.reduce.umin.i32(i32 %x)
  %odds = call i32 @llvm.spv.wave.active.countbits(i1 %odd)
  %odds_before = call i32 @llvm.spv.subgroup.prefix.bit.count(i1 %odd)
  %any = call i1 @llvm.spv.wave.any(i1 %odd)
  %equal = call i1 @llvm.spv.wave.all.equal.i32(i32 %x)
  %first = call i1 @llvm.spv.wave.is.first.lane()
  %neighbour = call i32 @llvm.spv.quad.read.across.x.i32(i32 %x)
  %third_odd = call i1 @llvm.spv.wave.readlane.i1(i1 %odd, i32 2)
  %pair = insertelement <2 x i32> <i32 5, i32 0>, i32 %x, i32 1
  %sums = call <2 x i32> @llvm.spv.wave.reduce.sum.v2i32(<2 x i32> %pair)
  %fives = extractelement <2 x i32> %sums, i32 0
  %length = call float @llvm.spv.length.v2f32(<2 x float> <float 3.0, float 4.0>)

  %any.word = zext i1 %any to i32
  %equal.word = zext i1 %equal to i32
  %first.word = zext i1 %first to i32
  %third_odd.word = zext i1 %third_odd to i32
  %length.word = bitcast float %length to i32
  %r0 = insertvalue [13 x i32] poison, i32 %sum, 0
  %r1 = insertvalue [13 x i32] %r0, i32 %before, 1
  %r2 = insertvalue [13 x i32] %r1, i32 %most, 2
  %r3 = insertvalue [13 x i32] %r2, i32 %least, 3
  %r4 = insertvalue [13 x i32] %r3, i32 %odds, 4
  %r5 = insertvalue [13 x i32] %r4, i32 %odds_before, 5
  %r6 = insertvalue [13 x i32] %r5, i32 %any.word, 6
  %r7 = insertvalue [13 x i32] %r6, i32 %equal.word, 7
  %r8 = insertvalue [13 x i32] %r7, i32 %first.word, 8
  %r9 = insertvalue [13 x i32] %r8, i32 %neighbour, 9
  %r10 = insertvalue [13 x i32] %r9, i32 %third_odd.word, 10
  %r11 = insertvalue [13 x i32] %r10, i32 %fives, 11
  %r12 = insertvalue [13 x i32] %r11, i32 %length.word, 12
  %row = getelementptr [13 x i32], ptr addrspace(1) %out, i32 %id
  store [13 x i32] %r12, ptr addrspace(1) %row
  ret void
}
