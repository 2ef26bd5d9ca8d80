; error: aliases form a cycle
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@one = internal alias i32, ptr addrspace(1) @other
@other = internal alias i32, ptr addrspace(1) @one
