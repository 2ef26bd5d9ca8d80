; An index out of range only gives poison, which is not used here. In SPIR-V it would be undefined
; behaviour, so it is put in range, unless it is so already.
; check-count: 2 OpBitwiseAnd
; check-count: 2 OpSelect
; arg: 1000000
; arg: 1 2 3 4
; expect: -1 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %index, <4 x i32> %v) {
  %three = shufflevector <4 x i32> %v, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %changed = insertelement <3 x i32> %three, i32 9, i32 %index
  %lane = extractelement <4 x i32> %v, i32 %index
  %other = extractelement <3 x i32> %changed, i32 0
  %both = add i32 %lane, %other
  %exists = icmp ult i32 %index, 3
  %chosen = select i1 %exists, i32 %both, i32 -1
  store i32 %chosen, ptr addrspace(1) %out
  %masked = and i32 %index, 3
  %first = extractelement <4 x i32> %v, i32 %masked
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %first, ptr addrspace(1) %second
  ret void
}
