; The splice of LLVM 14 to 21 counts from the end of its first vector if its offset is negative.
; llvm: 19
; arg: 10 20 30 40
; arg: 1 2 3 4
; expect: 20 30 40 1
; expect: 20 30 40 1
target triple = "spir64-unknown-unknown"

declare <4 x i32> @llvm.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %v, <4 x i32> %w) {
  %ahead = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %v, <4 x i32> %w, i32 1)
  store <4 x i32> %ahead, ptr addrspace(1) %out, align 4
  %behind = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> %v, <4 x i32> %w, i32 -3)
  %behind.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %behind, ptr addrspace(1) %behind.at, align 4
  ret void
}
