; Each short line stands for two megabytes.
; error: initializers of odd types take more than
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@table0 = addrspace(1) global <4096 x i4096> splat (i4096 1)
@table1 = addrspace(1) global <4096 x i4096> splat (i4096 2)
@table2 = addrspace(1) global <4096 x i4096> splat (i4096 3)
@table3 = addrspace(1) global <4096 x i4096> splat (i4096 4)
@table4 = addrspace(1) global <4096 x i4096> splat (i4096 5)
