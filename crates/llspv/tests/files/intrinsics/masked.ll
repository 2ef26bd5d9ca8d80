; Lanes that are off keep their memory or their other value, and their pointers may be null.
; arg: buffer 10 11 12 13 1 0 0 1
; expect: 10 -1 -1 13 0 -1 0 13 11 0 0 12 10 8 8 -1 10 13 -1 13
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1), <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p1(<4 x i32>, ptr addrspace(1), <4 x i1>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)>, <4 x i1>, <4 x i32>)
declare void @llvm.masked.scatter.v4i32.v4p1(<4 x i32>, <4 x ptr addrspace(1)>, <4 x i1>)
declare <4 x i32> @llvm.masked.expandload.v4i32(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %flags.at = getelementptr i32, ptr addrspace(1) %in, i64 4
  %flags = load <4 x i32>, ptr addrspace(1) %flags.at
  %mask = icmp ne <4 x i32> %flags, zeroinitializer
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %in, <4 x i1> %mask, <4 x i32> splat (i32 -1))
  store <4 x i32> %loaded, ptr addrspace(1) %out
  %b = getelementptr i32, ptr addrspace(1) %out, i64 4
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %loaded, ptr addrspace(1) align 4 %b, <4 x i1> <i1 false, i1 true, i1 false, i1 true>)
  %sources = getelementptr i32, ptr addrspace(1) %in, <4 x i64> <i64 2, i64 0, i64 0, i64 1>
  %some = select <4 x i1> %mask, <4 x ptr addrspace(1)> %sources, <4 x ptr addrspace(1)> zeroinitializer
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %some, <4 x i1> %mask, <4 x i32> splat (i32 7))
  %targets = getelementptr i32, ptr addrspace(1) %out, <4 x i64> <i64 11, i64 10, i64 9, i64 8>
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %gathered, <4 x ptr addrspace(1)> align 4 %targets, <4 x i1> %mask)
  %own = alloca <4 x i32>
  store <4 x i32> %loaded, ptr %own
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %own, <4 x i1> %mask, <4 x i32> splat (i32 8))
  %d = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <4 x i32> %expanded, ptr addrspace(1) %d
  %e = getelementptr i32, ptr addrspace(1) %out, i64 16
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %loaded, ptr %own, <4 x i1> %mask)
  %packed = load <4 x i32>, ptr %own
  store <4 x i32> %packed, ptr addrspace(1) %e
  ret void
}
