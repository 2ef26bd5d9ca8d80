; The stores use the driver's builtins although the module defines functions with their names.
; global: 2
; local: 2
; expect: 5 77
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 5

define internal spir_func i32 @_Z12get_local_idj(i32 %dimension) {
  ret i32 77
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %count = load i32, ptr addrspace(3) @count
  store i32 %count, ptr addrspace(1) %out
  %own = call spir_func i32 @_Z12get_local_idj(i32 0)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %own, ptr addrspace(1) %second
  ret void
}
