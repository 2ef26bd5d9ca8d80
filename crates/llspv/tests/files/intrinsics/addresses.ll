; `ptrmask` rounds an address down, and `objectsize` knows variables but not buffers.
; expect: 8 -1 0 1 12 1 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare i32 @llvm.objectsize.i32.p0(ptr, i1, i1, i1)
declare i32 @llvm.objectsize.i32.p1(ptr addrspace(1), i1, i1, i1)
declare i1 @llvm.is.constant.i32(i32)
declare i1 @llvm.is.constant.p1(ptr addrspace(1))
declare ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1), i64)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca { i32, [3 x i32] }
  %field = getelementptr { i32, [3 x i32] }, ptr %own, i64 0, i32 1, i64 1
  %known = call i32 @llvm.objectsize.i32.p0(ptr %field, i1 false, i1 true, i1 false)
  %most = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %out, i1 false, i1 true, i1 false)
  %least = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %out, i1 true, i1 true, i1 false)
  %literal = call i1 @llvm.is.constant.i32(i32 4)
  %computed = call i1 @llvm.is.constant.p1(ptr addrspace(1) %out)
  %v0 = insertelement <4 x i32> poison, i32 %known, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %most, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %least, i32 2
  %is.literal = zext i1 %literal to i32
  %v3 = insertelement <4 x i32> %v2, i32 %is.literal, i32 3
  store <4 x i32> %v3, ptr addrspace(1) %out
  %inside = getelementptr i8, ptr addrspace(1) %out, i64 27
  %rounded = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %inside, i64 -16)
  store i32 12, ptr addrspace(1) %rounded
  %next = getelementptr i32, ptr addrspace(1) %rounded, i64 1
  %is.computed = select i1 %computed, i32 2, i32 1
  store i32 %is.computed, ptr addrspace(1) %next
  ret void
}
