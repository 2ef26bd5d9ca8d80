; A store to the first element has no `getelementptr`, and gets no access chain for a driver to read as one.
; check: OpBitcast %_ptr_Function_uint %pair
; check-count: 2 AccessChain
; arg: 0
; expect: 5
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %index) {
  %pair = alloca [2 x i32]
  store i32 5, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 6, ptr %second
  %chosen = getelementptr [2 x i32], ptr %pair, i32 0, i32 %index
  %value = load i32, ptr %chosen
  store i32 %value, ptr addrspace(1) %out
  ret void
}
