; Conversions to and from floats of 8 and 4 bits: ties, subnormals, overflow and NaNs.
; llvm: 23
; arg: 1.0625 -1.1875 0.0029296875 1000.0
; arg: i8 0x38 0x81 0x7e 0x7f
; expect: 0x38 0xba 0x02 0x7e
; expect: 0x39 0xb9 0x02 0x7e
; expect: 0x38 0xb9 0x01 0x7e
; expect: 0x64 0xe5 0x42 0x7c
; expect: 2 10 0 7
; expect: 1.0 -0.001953125 448.0 nan
; expect: 1024.0 -1280.0 3.0 inf
; expect: 0.5 -0.0009765625 224.0 240.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <4 x float> %x, <4 x i8> %bits) {
  %nearest = call <4 x i8> @llvm.convert.to.arbitrary.fp(<4 x float> %x, metadata !"Float8E4M3FN", metadata !"round.tonearest", i1 true)
  %nearest.word = zext <4 x i8> %nearest to <4 x i32>
  store <4 x i32> %nearest.word, ptr addrspace(1) %out, align 4
  %upward = call <4 x i8> @llvm.convert.to.arbitrary.fp(<4 x float> %x, metadata !"Float8E4M3FN", metadata !"round.upward", i1 true)
  %upward.word = zext <4 x i8> %upward to <4 x i32>
  %upward.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %upward.word, ptr addrspace(1) %upward.at, align 4
  %inward = call <4 x i8> @llvm.convert.to.arbitrary.fp(<4 x float> %x, metadata !"Float8E4M3FN", metadata !"round.towardzero", i1 true)
  %inward.word = zext <4 x i8> %inward to <4 x i32>
  %inward.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %inward.word, ptr addrspace(1) %inward.at, align 4
  %large = fmul <4 x float> %x, splat (float 1024.0)
  %doubles = fpext <4 x float> %large to <4 x double>
  %infinite = call <4 x i8> @llvm.convert.to.arbitrary.fp(<4 x double> %doubles, metadata !"Float8E5M2", metadata !"round.tonearest", i1 false)
  %infinite.word = zext <4 x i8> %infinite to <4 x i32>
  %infinite.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <4 x i32> %infinite.word, ptr addrspace(1) %infinite.at, align 4
  %nibbles = call <4 x i4> @llvm.convert.to.arbitrary.fp(<4 x float> %x, metadata !"Float4E2M1FN", metadata !"round.tonearestaway", i1 true)
  %nibbles.word = zext <4 x i4> %nibbles to <4 x i32>
  %nibbles.at = getelementptr i32, ptr addrspace(1) %out, i64 16
  store <4 x i32> %nibbles.word, ptr addrspace(1) %nibbles.at, align 4
  %widened = call <4 x float> @llvm.convert.from.arbitrary.fp(<4 x i8> %bits, metadata !"Float8E4M3FN")
  %widened.at = getelementptr i32, ptr addrspace(1) %out, i64 20
  store <4 x float> %widened, ptr addrspace(1) %widened.at, align 4
  %ieee = call <4 x float> @llvm.convert.from.arbitrary.fp(<4 x i8> %infinite, metadata !"Float8E5M2")
  %ieee.at = getelementptr i32, ptr addrspace(1) %out, i64 24
  store <4 x float> %ieee, ptr addrspace(1) %ieee.at, align 4
  %unsigned_zero = call <4 x float> @llvm.convert.from.arbitrary.fp(<4 x i8> %bits, metadata !"Float8E4M3FNUZ")
  %unsigned_zero.at = getelementptr i32, ptr addrspace(1) %out, i64 28
  store <4 x float> %unsigned_zero, ptr addrspace(1) %unsigned_zero.at, align 4
  ret void
}
