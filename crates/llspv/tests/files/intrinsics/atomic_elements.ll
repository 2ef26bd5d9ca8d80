; Copies and fills whose elements are atomic. The two regions of the move overlap.
; arg: i64 12
; init: 1 2 3 4 5 6 7 8
; expect: 1 1 2 3 1 1 7 0x5a5a5a5a
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i64 %bytes) {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %fifth = getelementptr i32, ptr addrspace(1) %out, i64 4
  %last = getelementptr i32, ptr addrspace(1) %out, i64 7
  call void @llvm.memmove.element.unordered.atomic.p1.p1.i64(ptr addrspace(1) align 4 %second, ptr addrspace(1) align 4 %out, i64 %bytes, i32 4)
  call void @llvm.memcpy.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 4 %fifth, ptr addrspace(1) align 4 %out, i32 8, i32 1)
  call void @llvm.memset.element.unordered.atomic.p1.i32(ptr addrspace(1) align 4 %last, i8 90, i32 4, i32 2)
  ret void
}
