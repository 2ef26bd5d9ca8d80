; A frozen load costs the flags of what is stored before it in the same kind of memory, in a caller
; too. What is stored later, or elsewhere, keeps them.
; flags: --spirv-max-version=1.4
; check-count: 2 NoSignedWrap
; check: OpDecorate %elsewhere NoSignedWrap
; check: OpDecorate %later NoSignedWrap
; check-not: OpBitwiseAnd
; arg: local 4
; arg: 3
; expect: 56
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @read(ptr addrspace(1) %from) {
  %loaded = load i32, ptr addrspace(1) %from
  %frozen = freeze i32 %loaded
  ret i32 %frozen
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %shared, i32 %x) {
  %earlier = add nsw i32 %x, 1
  store i32 %earlier, ptr addrspace(1) %out
  %elsewhere = add nsw i32 %x, 2
  store i32 %elsewhere, ptr addrspace(3) %shared
  %read = call spir_func i32 @read(ptr addrspace(1) %out)
  %later = add nsw i32 %read, %x
  %shifted = shl i32 %later, %x
  store i32 %shifted, ptr addrspace(1) %out
  ret void
}
