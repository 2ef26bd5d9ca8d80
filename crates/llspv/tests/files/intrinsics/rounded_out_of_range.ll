; `llvm.lround` of a number out of range is some integer and not poison, so masking it gives zero,
; even when the driver knows the number.
; expect: 7 -3
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @masked(float %x, i32 %mask, i32 %base) {
  %rounded = call i32 @llvm.lround.i32.f32(float %x)
  %kept = and i32 %rounded, %mask
  %sum = add i32 %kept, %base
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %huge = call spir_func i32 @masked(float 0x7FF0000000000000, i32 0, i32 7)
  %small = call spir_func i32 @masked(float -2.5, i32 -1, i32 0)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %huge, ptr addrspace(1) %out
  store i32 %small, ptr addrspace(1) %second
  ret void
}
