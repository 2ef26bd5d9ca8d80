; A long fill is a loop over wide pieces, and then a tail.
; check-count: 3 OpStore
; expect: 0x07070707*100 0x070707 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)

define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 16 %out, i8 7, i64 403, i1 false)
  ret void
}
