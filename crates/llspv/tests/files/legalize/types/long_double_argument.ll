; A kernel's `long double` arrives as its 16 bytes, and a vector of them can be taken apart.
; arg: 1 2 3 4
; expect: 1 2 3 4 1 2 3 4
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, fp128 %x) {
  %one = insertelement <2 x fp128> poison, fp128 %x, i32 0
  %both = shufflevector <2 x fp128> %one, <2 x fp128> poison, <2 x i32> zeroinitializer
  store <2 x fp128> %both, ptr addrspace(1) %out, align 16
  ret void
}
