; Masked division, deposits and extractions of bits, variable splices, and masks of dependences on
; integers. The lanes that are masked off would divide by zero.
; llvm: 23
; arg: 10 20 30 40
; arg: 1 2 3 4
; arg: 0 1 1 0
; arg: 3
; expect: 0 -2 -4 0
; expect: 0 6 2 0
; expect: 0 20 30 0
; expect: 0 20 30 0
; expect: 0x000e0f00
; expect: 0x10f
; expect: 0x44 0x110 0x154 0x440
; expect: 40 1 2 3
; expect: 20 30 40 1
; expect: 1 1 1 0
; expect: 1 1 1 1
; expect: 1 1 0 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %v, <4 x i32> %w, <4 x i32> %flags, i32 %three) {
  %m = icmp ne <4 x i32> %flags, zeroinitializer
  %by = mul <4 x i32> %flags, splat (i32 -7)
  %bits = mul i32 %three, 1445
  %far = mul i32 %three, 4
  %sq = call <4 x i32> @llvm.masked.sdiv(<4 x i32> %v, <4 x i32> %by, <4 x i1> %m)
  %quotient = select <4 x i1> %m, <4 x i32> %sq, <4 x i32> zeroinitializer
  store <4 x i32> %quotient, ptr addrspace(1) %out, align 4
  %sr = call <4 x i32> @llvm.masked.srem(<4 x i32> %v, <4 x i32> %by, <4 x i1> %m)
  %remainder = select <4 x i1> %m, <4 x i32> %sr, <4 x i32> zeroinitializer
  %remainder.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %remainder, ptr addrspace(1) %remainder.at, align 4
  %uq = call <4 x i32> @llvm.masked.udiv(<4 x i32> %v, <4 x i32> %flags, <4 x i1> %m)
  %unsigned = select <4 x i1> %m, <4 x i32> %uq, <4 x i32> zeroinitializer
  %unsigned.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %unsigned, ptr addrspace(1) %unsigned.at, align 4
  %ur = call <4 x i32> @llvm.masked.urem(<4 x i32> %v, <4 x i32> %by, <4 x i1> %m)
  %rest = select <4 x i1> %m, <4 x i32> %ur, <4 x i32> zeroinitializer
  %rest.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <4 x i32> %rest, ptr addrspace(1) %rest.at, align 4
  ; 4335 is 0x10ef.
  %deposited = call i32 @llvm.pdep(i32 %bits, i32 u0xf00f0f00)
  %deposited.at = getelementptr i32, ptr addrspace(1) %out, i64 16
  store i32 %deposited, ptr addrspace(1) %deposited.at, align 4
  %extracted = call i32 @llvm.pext(i32 %bits, i32 u0xff0f)
  %extracted.at = getelementptr i32, ptr addrspace(1) %out, i64 17
  store i32 %extracted, ptr addrspace(1) %extracted.at, align 4
  %narrow = trunc <4 x i32> %v to <4 x i24>
  %spread = call <4 x i24> @llvm.pdep(<4 x i24> %narrow, <4 x i24> splat (i24 u0x855555))
  %spread.word = zext <4 x i24> %spread to <4 x i32>
  %spread.at = getelementptr i32, ptr addrspace(1) %out, i64 18
  store <4 x i32> %spread.word, ptr addrspace(1) %spread.at, align 4
  %left = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %v, <4 x i32> %w, i32 %three)
  %left.at = getelementptr i32, ptr addrspace(1) %out, i64 22
  store <4 x i32> %left, ptr addrspace(1) %left.at, align 4
  %right = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %v, <4 x i32> %w, i32 %three)
  %right.at = getelementptr i32, ptr addrspace(1) %out, i64 26
  store <4 x i32> %right, ptr addrspace(1) %right.at, align 4
  %overwrites = call <4 x i1> @llvm.loop.dependence.war.mask(i32 0, i32 %far, i32 4)
  %overwrites.word = zext <4 x i1> %overwrites to <4 x i32>
  %overwrites.at = getelementptr i32, ptr addrspace(1) %out, i64 30
  store <4 x i32> %overwrites.word, ptr addrspace(1) %overwrites.at, align 4
  %trails = call <4 x i1> @llvm.loop.dependence.war.mask(i32 %far, i32 0, i32 4)
  %trails.word = zext <4 x i1> %trails to <4 x i32>
  %trails.at = getelementptr i32, ptr addrspace(1) %out, i64 34
  store <4 x i32> %trails.word, ptr addrspace(1) %trails.at, align 4
  %rereads = call <4 x i1> @llvm.loop.dependence.raw.mask(i32 %far, i32 0, i32 6)
  %rereads.word = zext <4 x i1> %rereads to <4 x i32>
  %rereads.at = getelementptr i32, ptr addrspace(1) %out, i64 38
  store <4 x i32> %rereads.word, ptr addrspace(1) %rereads.at, align 4
  ret void
}
