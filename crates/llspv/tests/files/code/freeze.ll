; Every use of a frozen value sees the same bits, so nothing undefined may reach it.
; flags: --spirv-max-version=1.4
; check-not: OpUndef
; check-not: NoSignedWrap
; arg: 0x7fffffff
; expect: 0 0 0x80000000
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %max) {
  %lone = freeze i32 poison
  %partial = freeze <2 x i32> <i32 undef, i32 3>
  %lane = extractelement <2 x i32> %partial, i32 0
  %overflowed = add nsw i32 %max, 1
  %wrapped = freeze i32 %overflowed
  %a = sub i32 %lone, %lone
  %b = xor i32 %lane, %lane
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %a, ptr addrspace(1) %out
  store i32 %b, ptr addrspace(1) %second
  store i32 %wrapped, ptr addrspace(1) %third
  ret void
}
