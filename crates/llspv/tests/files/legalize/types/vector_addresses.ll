; A vector of addresses into structs that hold odd integers, through memory and a comparison.
; expect: i64 1 0x1e
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) global [3 x { i24, i64 }] [{ i24, i64 } { i24 1, i64 10 }, { i24, i64 } { i24 2, i64 20 }, { i24, i64 } { i24 3, i64 30 }]
@rows = internal addrspace(1) global <2 x i32> <i32 2, i32 0>

define spir_kernel void @k(ptr addrspace(1) %out) {
  %rows = load volatile <2 x i32>, ptr addrspace(1) @rows
  %slot = alloca <2 x ptr addrspace(1)>
  %fields = getelementptr [3 x { i24, i64 }], ptr addrspace(1) @table, i32 0, <2 x i32> %rows, i32 1
  store volatile <2 x ptr addrspace(1)> %fields, ptr %slot
  %loaded = load volatile <2 x ptr addrspace(1)>, ptr %slot
  %swapped = shufflevector <2 x ptr addrspace(1)> %loaded, <2 x ptr addrspace(1)> poison, <2 x i32> <i32 1, i32 0>
  %above = icmp ugt <2 x ptr addrspace(1)> %loaded, %swapped
  %above.bytes = zext <2 x i1> %above to <2 x i8>
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store <2 x i8> %above.bytes, ptr addrspace(1) %out0, align 8
  %first = extractelement <2 x ptr addrspace(1)> %loaded, i32 0
  %value = load i64, ptr addrspace(1) %first
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i64 %value, ptr addrspace(1) %out1, align 8
  ret void
}
