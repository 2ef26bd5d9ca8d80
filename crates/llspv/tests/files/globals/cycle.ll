; error: cycle of initializers: @first -> @second -> @first
target triple = "spir64-unknown-unknown"

@outside = addrspace(1) global ptr addrspace(1) @first
@first = internal addrspace(1) global { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) @second }
@second = internal addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @first, i64 4)
