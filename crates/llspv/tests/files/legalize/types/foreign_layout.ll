; Under this data layout a struct is smaller than in OpenCL C, and keeps its own offsets.
; expect: i64 4 3
target datalayout = "e-i64:32-G1"
target triple = "spir64-unknown-unknown"

%pair = type { i32, i64 }
@pairs = internal addrspace(1) global [2 x %pair] [%pair { i32 1, i64 2 }, %pair { i32 3, i64 4 }]

define internal spir_func i64 @second(ptr byval(%pair) %pair) noinline {
  %field = getelementptr i8, ptr %pair, i64 4
  %value = load i64, ptr %field, align 4
  ret i64 %value
}

@row = internal addrspace(1) global i64 1

define spir_kernel void @k(ptr addrspace(1) %out) {
  %row = load volatile i64, ptr addrspace(1) @row
  %copy = alloca %pair
  %address = getelementptr [2 x %pair], ptr addrspace(1) @pairs, i64 0, i64 %row
  %pair = load %pair, ptr addrspace(1) %address
  store %pair %pair, ptr %copy
  %passed = call spir_func i64 @second(ptr byval(%pair) %copy)
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i64 %passed, ptr addrspace(1) %out0, align 8
  %raw = getelementptr i8, ptr addrspace(1) @pairs, i64 12
  %word = load i32, ptr addrspace(1) %raw
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %word, ptr addrspace(1) %out1, align 8
  ret void
}
