; Overlapping moves both ways: short ones, long ones with a tail, and computed ones through a generic pointer.
; init: 0..64
; arg: 8
; expect: 0 0 1 2 5 6 6 7
;   8 8..27 28 29
;   31..49 49 49
;   50 50 51 53 55 56 56 57
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare void @llvm.memmove.p4.p1.i32(ptr addrspace(4), ptr addrspace(1), i32, i1)
declare void @llvm.memmove.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %eight) {
  %at1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %at1, ptr addrspace(1) align 4 %out, i64 12, i1 false)
  %at4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  %at5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %at4, ptr addrspace(1) align 4 %at5, i64 8, i1 false)
  %at8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  %at9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %at9, ptr addrspace(1) align 4 %at8, i64 73, i1 false)
  %at30 = getelementptr i32, ptr addrspace(1) %out, i64 30
  %at31 = getelementptr i32, ptr addrspace(1) %out, i64 31
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %at30, ptr addrspace(1) align 4 %at31, i64 73, i1 false)
  %at50 = getelementptr i32, ptr addrspace(1) %out, i64 50
  %at51 = getelementptr i32, ptr addrspace(1) %out, i64 51
  %generic = addrspacecast ptr addrspace(1) %at51 to ptr addrspace(4)
  call void @llvm.memmove.p4.p1.i32(ptr addrspace(4) %generic, ptr addrspace(1) %at50, i32 %eight, i1 false)
  %at54 = getelementptr i32, ptr addrspace(1) %out, i64 54
  %at55 = getelementptr i32, ptr addrspace(1) %out, i64 55
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %at54, ptr addrspace(1) %at55, i32 %eight, i1 false)
  ret void
}
