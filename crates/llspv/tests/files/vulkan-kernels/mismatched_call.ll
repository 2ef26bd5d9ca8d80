; A call of the wrong type is fitted to its callee before that is inlined.
; expect: 5
target triple = "spir64"

define internal void @put(ptr addrspace(4) %at, i32 %value) {
  %same = getelementptr i32, ptr addrspace(4) %at, i64 0
  store i32 %value, ptr addrspace(4) %same
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @put(ptr addrspace(1) %out, i32 5)
  ret void
}
