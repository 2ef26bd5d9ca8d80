; The integer is the deepest first member that inference looks for, and is accessed first.
; check: %out = OpFunctionParameter %_ptr_CrossWorkgroup_deep
; check-count: 1 OpBitcast
; expect: 5 6
target triple = "spir64"

%deep = type { { { { { { { i32 } } } } } }, i32 }

define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 5, ptr addrspace(1) %out
  %second = getelementptr %deep, ptr addrspace(1) %out, i32 0, i32 1
  store i32 6, ptr addrspace(1) %second
  ret void
}
