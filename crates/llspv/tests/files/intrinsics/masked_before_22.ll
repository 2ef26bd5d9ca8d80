; The alignment used to be an argument.
; llvm: 19
; arg: buffer 10 11
; expect: 0 11 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1), i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p1(<2 x i32>, ptr addrspace(1), i32, <2 x i1>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <2 x i32>, ptr addrspace(1) %in
  %mask = trunc <2 x i32> %words to <2 x i1>
  %loaded = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) %in, i32 4, <2 x i1> %mask, <2 x i32> <i32 5, i32 6>)
  call void @llvm.masked.store.v2i32.p1(<2 x i32> %loaded, ptr addrspace(1) %out, i32 4, <2 x i1> %mask)
  ret void
}
