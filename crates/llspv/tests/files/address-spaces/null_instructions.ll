; Null may be cast between any two spaces.
; check-not: Generic
; expect: 1 0
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %local = addrspacecast ptr addrspace(1) null to ptr addrspace(3)
  %a = icmp eq ptr addrspace(3) %local, null
  %b = icmp eq ptr addrspace(1) %out, addrspacecast (ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)) to ptr addrspace(1))
  %pair = insertelement <2 x i1> poison, i1 %a, i32 0
  %both = insertelement <2 x i1> %pair, i1 %b, i32 1
  %words = zext <2 x i1> %both to <2 x i32>
  store <2 x i32> %words, ptr addrspace(1) %out
  ret void
}
