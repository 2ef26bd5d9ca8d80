; error: a variable in address space 7 cannot be defined
target triple = "spir64-unknown-unknown"

@g = addrspace(7) global i32 1
