; These intrinsics take only pointers in address space 0, or do not name the space. Here one call of
; each gets a pointer to global memory, and another a pointer to private memory.
; init: 1 2 3 4
; expect: 1 3 2 4  1 0  1 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %copy = alloca [4 x i32]
  %matrix = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %flat, i64 2, i1 false, i32 2, i32 2)
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> %matrix, ptr %copy, i64 2, i1 false, i32 2, i32 2)
  %again = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %copy, i64 2, i1 false, i32 2, i32 2)
  %turned = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %again, i32 2, i32 2)
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %turned, ptr %flat, <4 x i1> splat (i1 true), i32 4)
  %next = getelementptr i32, ptr %flat, i64 1
  %near = call <2 x i1> @llvm.loop.dependence.war.mask.v2i1(ptr %flat, ptr %next, i64 4)
  %far = call <2 x i1> @llvm.loop.dependence.war.mask.v2i1(ptr %flat, ptr %copy, i64 4)
  %both = shufflevector <2 x i1> %near, <2 x i1> %far, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %words = zext <4 x i1> %both to <4 x i32>
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %words, ptr addrspace(1) %rest
  ret void
}
