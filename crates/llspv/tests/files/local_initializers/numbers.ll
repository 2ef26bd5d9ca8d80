; Few numbers are stored one by one and many are copied from a table. Each group changes @count, so
; the second one shows that it starts afresh.
; global: 6
; local: 3
; expect: 8 1.5 7 0 0 -2 0x63626100 0x00007776 1 20
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 5
@fixed = internal addrspace(3) constant <2 x float> <float 0.5, float 1.5>
@sparse = internal addrspace(3) global <{ i32, [500 x i32], i32 }> <{ i32 7, [500 x i32] zeroinitializer, i32 -2 }>
@text = internal addrspace(3) global [26 x i8] c"\00abcdefghijklmnopqrstu..vw", align 4
@odd = internal addrspace(3) global [20 x i24] [
  i24 1, i24 2, i24 3, i24 4, i24 5, i24 6, i24 7, i24 8, i24 9, i24 10,
  i24 11, i24 12, i24 13, i24 14, i24 15, i24 16, i24 17, i24 18, i24 19, i24 20]

define internal spir_func void @copy(ptr addrspace(1) %out, i64 %index, ptr addrspace(3) %variable, i64 %offset, i64 %size) {
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %index
  %from = getelementptr i8, ptr addrspace(3) %variable, i64 %offset
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 %size, i1 false)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(3) @count, i32 1 syncscope("workgroup") monotonic
  call spir_func void @_Z7barrierj(i32 1)
  call spir_func void @copy(ptr addrspace(1) %out, i64 0, ptr addrspace(3) @count, i64 0, i64 4)
  call spir_func void @copy(ptr addrspace(1) %out, i64 1, ptr addrspace(3) @fixed, i64 4, i64 4)
  call spir_func void @copy(ptr addrspace(1) %out, i64 2, ptr addrspace(3) @sparse, i64 0, i64 8)
  call spir_func void @copy(ptr addrspace(1) %out, i64 4, ptr addrspace(3) @sparse, i64 2000, i64 8)
  call spir_func void @copy(ptr addrspace(1) %out, i64 6, ptr addrspace(3) @text, i64 0, i64 4)
  call spir_func void @copy(ptr addrspace(1) %out, i64 7, ptr addrspace(3) @text, i64 24, i64 2)
  call spir_func void @copy(ptr addrspace(1) %out, i64 8, ptr addrspace(3) @odd, i64 0, i64 3)
  call spir_func void @copy(ptr addrspace(1) %out, i64 9, ptr addrspace(3) @odd, i64 76, i64 3)
  ret void
}

declare spir_func void @_Z7barrierj(i32) convergent
