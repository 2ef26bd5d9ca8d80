; Only a function two calls away names the variable. PoCL needs both inlined to see the stores.
; check-count: 2 OpFunction %uint Inline
; check-count: 1 OpFunction %uint DontInline
; expect: 11
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 10

define internal spir_func i32 @read() noinline optnone {
  %count = load i32, ptr addrspace(3) @count
  ret i32 %count
}

define internal spir_func i32 @between() {
  %count = call spir_func i32 @read()
  ret i32 %count
}

define internal spir_func i32 @unrelated(i32 %x) noinline {
  %sum = add i32 %x, 1
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %count = call spir_func i32 @between()
  %sum = call spir_func i32 @unrelated(i32 %count)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
