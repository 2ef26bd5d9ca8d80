; A parameter's pointee promises no more alignment than the IR does, and a local argument's no less.
; check: %aligned = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; check: %quads = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; check: %unstated = OpFunctionParameter %_ptr_CrossWorkgroup_uchar
; check: %tile = OpFunctionParameter %_ptr_Workgroup_v4uint
; check: %untold = OpFunctionParameter %_ptr_Workgroup_v2uint
; check: %anywhere = OpFunctionParameter %_ptr_CrossWorkgroup_uchar
; arg: buffer 1 2 3 4
; arg: buffer i8 0 1 2 3 4
; arg: local 32
; arg: local 16
; expect: 1 2 3 4 0x04030201
target triple = "spir64"

define internal i32 @word_at(ptr addrspace(1) %anywhere) noinline {
  %word = load i32, ptr addrspace(1) %anywhere, align 1
  ret i32 %word
}

define spir_kernel void @k(ptr addrspace(1) align 4 %aligned, ptr addrspace(1) align 4 %quads,
    ptr addrspace(1) %unstated, ptr addrspace(3) align 16 %tile, ptr addrspace(3) %untold) {
  %quad = load <4 x i32>, ptr addrspace(1) %quads, align 4
  store <4 x i32> %quad, ptr addrspace(1) %aligned, align 4
  store i16 1, ptr addrspace(3) %tile, align 2
  store i16 1, ptr addrspace(3) %untold, align 2
  %later = getelementptr i8, ptr addrspace(3) %untold, i64 8
  store i64 1, ptr addrspace(3) %later, align 8
  %odd = getelementptr i8, ptr addrspace(1) %unstated, i64 1
  %word = call i32 @word_at(ptr addrspace(1) %odd)
  %last = getelementptr i8, ptr addrspace(1) %aligned, i64 16
  store i32 %word, ptr addrspace(1) %last
  ret void
}
