; The accesses of `llvm.vp.*` touch only the lanes below the length, which is 3 here, that the mask
; enables. A histogram counts each of the lanes that share a bucket.
; arg: buffer 10 20 30 40 50 60 70 80
; arg: buffer
; arg: 1 1 0 1
; arg: 3
; expect-arg: 2 10 20 0 0  20 0 10 0  0 20 10 0  15 5 0 0  -1 0xfffffff0 0 0  9 9 0 0  4 4 0 0
; expect: 80 10
; expect: 50 30 10
; expect: 50
; expect: 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %to, <4 x i32> %flags, i32 %length) {
  %m = icmp ne <4 x i32> %flags, zeroinitializer
  %fourth = getelementptr i32, ptr addrspace(1) %in, i64 4
  %scattered = getelementptr i32, ptr addrspace(1) %in, <4 x i32> <i32 7, i32 0, i32 100000000, i32 100000000>
  %loaded = call <4 x i32> @llvm.vp.load(ptr addrspace(1) %in, <4 x i1> %m, i32 %length)
  call void @llvm.vp.store(<4 x i32> %loaded, ptr addrspace(1) %to, <4 x i1> %m, i32 %length)
  %row1 = getelementptr i32, ptr addrspace(1) %to, i64 6
  call void @llvm.experimental.vp.strided.store(<4 x i32> %loaded, ptr addrspace(1) %row1, i32 -8, <4 x i1> %m, i32 %length)
  %row2 = getelementptr i32, ptr addrspace(1) %to, <4 x i32> <i32 10, i32 9, i32 8, i32 11>
  call void @llvm.vp.scatter(<4 x i32> %loaded, <4 x ptr addrspace(1)> %row2, <4 x i1> %m, i32 %length)
  %gathered = call <4 x i32> @llvm.vp.gather(<4 x ptr addrspace(1)> %scattered, <4 x i1> %m, i32 %length)
  %two = shufflevector <4 x i32> %gathered, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  store <2 x i32> %two, ptr addrspace(1) %out, align 4
  %strided = call <4 x i32> @llvm.experimental.vp.strided.load(ptr addrspace(1) %fourth, i64 -8, <4 x i1> splat (i1 true), i32 %length)
  %three = shufflevector <4 x i32> %strided, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %three.at = getelementptr i32, ptr addrspace(1) %out, i64 2
  store <3 x i32> %three, ptr addrspace(1) %three.at, align 4
  %pair = call { <4 x i32>, i32 } @llvm.vp.load.ff(ptr addrspace(1) %fourth, <4 x i1> %m, i32 %length)
  %some = extractvalue { <4 x i32>, i32 } %pair, 0
  %lane = extractelement <4 x i32> %some, i32 0
  %lane.at = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %lane, ptr addrspace(1) %lane.at, align 4
  %count = extractvalue { <4 x i32>, i32 } %pair, 1
  %count.at = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %count, ptr addrspace(1) %count.at, align 4
  %row3 = getelementptr i32, ptr addrspace(1) %to, <4 x i32> <i32 12, i32 12, i32 13, i32 12>
  call void @llvm.experimental.vector.histogram.add(<4 x ptr addrspace(1)> %row3, i32 5, <4 x i1> splat (i1 true))
  %row4 = getelementptr i32, <4 x ptr addrspace(1)> %row3, i32 4
  call void @llvm.experimental.vector.histogram.uadd.sat(<4 x ptr addrspace(1)> %row4, i32 -16, <4 x i1> splat (i1 true))
  %row5 = getelementptr i32, <4 x ptr addrspace(1)> %row4, i32 4
  call void @llvm.experimental.vector.histogram.umax(<4 x ptr addrspace(1)> %row5, i32 9, <4 x i1> splat (i1 true))
  %row6 = getelementptr i32, <4 x ptr addrspace(1)> %row5, i32 4
  call void @llvm.experimental.vector.histogram.umax(<4 x ptr addrspace(1)> %row6, i32 4, <4 x i1> splat (i1 true))
  call void @llvm.experimental.vector.histogram.umin(<4 x ptr addrspace(1)> %row6, i32 6, <4 x i1> %m)
  ret void
}
