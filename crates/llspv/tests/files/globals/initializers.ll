; Addresses in initializers: of a later global, at byte offsets, inside aggregates and as numbers.
; build: -cl-std=CL2.0
; expect: 22 33 0x2c00 11 8
target triple = "spir64-unknown-unknown"

%entry = type { ptr addrspace(1), i32 }

@inside = internal addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @cells, i64 4)
@entries = internal addrspace(1) global [3 x %entry] [
  %entry { ptr addrspace(1) getelementptr ([4 x i32], ptr addrspace(1) @cells, i64 0, i64 2), i32 0 },
  %entry { ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @cells, i64 11), i32 0 },
  %entry { ptr addrspace(1) @cells, i32 0 }]
@distance = internal addrspace(1) global i64 sub (
  i64 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @cells, i64 8) to i64), i64 ptrtoint (ptr addrspace(1) @cells to i64))
@cells = internal addrspace(1) global [4 x i32] [i32 11, i32 22, i32 33, i32 44]

define internal spir_func void @copy(ptr addrspace(1) %holder, ptr addrspace(1) %out, i64 %index) {
  %from = load volatile ptr addrspace(1), ptr addrspace(1) %holder
  %value = load i32, ptr addrspace(1) %from, align 1
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  call spir_func void @copy(ptr addrspace(1) @inside, ptr addrspace(1) %out, i64 0)
  call spir_func void @copy(ptr addrspace(1) @entries, ptr addrspace(1) %out, i64 1)
  call spir_func void @copy(ptr addrspace(1) getelementptr (%entry, ptr addrspace(1) @entries, i64 1), ptr addrspace(1) %out, i64 2)
  call spir_func void @copy(ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @entries, i64 32), ptr addrspace(1) %out, i64 3)
  %distance = load volatile i32, ptr addrspace(1) @distance
  %last = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %distance, ptr addrspace(1) %last
  ret void
}
