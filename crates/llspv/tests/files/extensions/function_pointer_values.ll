; Pointers are chosen, compared, and passed through an integer.
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; arg: 1
; expect: 14 1
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @twice(i32 %x) {
  %result = mul i32 %x, 2
  ret i32 %result
}

define internal spir_func i32 @same(i32 %x) {
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %which) {
  %is_set = icmp ne i32 %which, 0
  %chosen = select i1 %is_set, ptr @twice, ptr @same
  %number = ptrtoint ptr %chosen to i64
  %callee = inttoptr i64 %number to ptr
  %result = call spir_func i32 %callee(i32 7)
  %is_twice = icmp eq ptr %callee, @twice
  %flag = zext i1 %is_twice to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %result, ptr addrspace(1) %out
  store i32 %flag, ptr addrspace(1) %second
  ret void
}
