; An entry of a relative table is a distance from the table's start, whichever memory that is in.
; init: 0 8 77
; expect: 77
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %table = addrspacecast ptr addrspace(1) %out to ptr
  %entry = call ptr @llvm.load.relative.i32(ptr %table, i32 4)
  %found = load i32, ptr %entry
  store i32 %found, ptr addrspace(1) %out
  ret void
}
