; Byte offsets become fields and elements where they fit, and stay bytes where they do not.
; check: %field = OpInBoundsAccessChain [..] %record %uint_1 %uint_2
; check: %scaled = OpPtrAccessChain %_ptr_CrossWorkgroup_uint %out %two
; check: %before = OpPtrAccessChain %_ptr_CrossWorkgroup_uint %scaled
; check: %odd = OpPtrAccessChain %_ptr_CrossWorkgroup_uchar
; arg: i64 2
; expect: 11 22 33 0x00abcd00
target triple = "spir64-unknown-unknown"

%Record = type { i16, [3 x i32] }

define spir_kernel void @k(ptr addrspace(1) align 4 %out, i64 %two) {
  %record = alloca %Record
  %field = getelementptr inbounds i8, ptr %record, i64 12
  store i32 11, ptr %field
  %typed = getelementptr %Record, ptr %record, i64 0, i32 1, i64 %two
  %value = load i32, ptr %typed
  store i32 %value, ptr addrspace(1) %out
  %scaled = getelementptr [4 x i8], ptr addrspace(1) %out, i64 %two
  store i32 33, ptr addrspace(1) %scaled
  %before = getelementptr i8, ptr addrspace(1) %scaled, i64 -4
  store i32 22, ptr addrspace(1) %before
  %odd = getelementptr i8, ptr addrspace(1) %out, i64 13
  store i16 u0xabcd, ptr addrspace(1) %odd, align 1
  ret void
}
