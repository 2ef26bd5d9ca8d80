; error: a constant expression cannot have type `i1`
target triple = "spir64-unknown-unknown"

@g = addrspace(1) global ptr addrspace(1) inttoptr (i1 true to ptr addrspace(1))
