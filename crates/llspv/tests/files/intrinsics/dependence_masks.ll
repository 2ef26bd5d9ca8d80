; In LLVM 22 the masks of dependences take pointers. A lane is safe if it lies within their distance.
; arg: i64 8
; expect: 1 1 0 0
; expect: 1 1 1 1
; expect: 1 1 1 1 0
; expect: 1 1 1 1
; expect: 8
; expect: 4
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i64 %distance) {
  %a = alloca [8 x i32]
  %b = getelementptr i8, ptr %a, i64 %distance
  %overwrites = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %a, ptr %b, i64 4)
  %overwrites.word = zext <4 x i1> %overwrites to <4 x i32>
  store <4 x i32> %overwrites.word, ptr addrspace(1) %out, align 4
  %trails = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %b, ptr %a, i64 4)
  %trails.word = zext <4 x i1> %trails to <4 x i32>
  %trails.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <4 x i32> %trails.word, ptr addrspace(1) %trails.at, align 4
  %rereads = call <5 x i1> @llvm.loop.dependence.raw.mask(ptr %b, ptr %a, i64 2)
  %rereads.word = zext <5 x i1> %rereads to <5 x i32>
  %rereads.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <5 x i32> %rereads.word, ptr addrspace(1) %rereads.at, align 4
  %same = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %a, ptr %a, i64 4)
  %same.word = zext <4 x i1> %same to <4 x i32>
  %same.at = getelementptr i32, ptr addrspace(1) %out, i64 13
  store <4 x i32> %same.word, ptr addrspace(1) %same.at, align 4
  %short = call i32 @llvm.experimental.get.vector.length(i64 %distance, i32 16, i1 false)
  %short.at = getelementptr i32, ptr addrspace(1) %out, i64 17
  store i32 %short, ptr addrspace(1) %short.at, align 4
  %full = call i32 @llvm.experimental.get.vector.length(i64 %distance, i32 4, i1 false)
  %full.at = getelementptr i32, ptr addrspace(1) %out, i64 18
  store i32 %full, ptr addrspace(1) %full.at, align 4
  ret void
}
