; SPIR-V forbids a copy of constant size zero, however the zero gets there.
; check-not: OpCopyMemorySized
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %size = freeze i64 0
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size, i1 false)
  ret void
}

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
