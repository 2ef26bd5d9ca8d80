; error: a constant expression cannot have type `<2 x ptr addrspace(1)>`
target triple = "spir64-unknown-unknown"

@g = addrspace(1) global [4 x i8] zeroinitializer
@spread = addrspace(1) global <2 x ptr addrspace(1)> getelementptr (i8, ptr addrspace(1) @g, <2 x i64> <i64 1, i64 2>)
