; The summary entries of ThinLTO, and intrinsics that nothing declares.
; llvm: none
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define i32 @f(i32 %x) {
  %y = call i32 @llvm.umax.i32(i32 %x, i32 1)
  %z = call i32 @llvm.umax.i32(i32 %y, i32 2)
  ret i32 %z
}

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "f", summaries: (function: (module: ^0, flags: (linkage: external), insts: 3)))
^2 = blockcount: 1
