; SYCL promises nothing about local memory, so the zeros of a C++ static cost no stores.
; check-not: OpControlBarrier
; check-count: 3 OpStore
; expect: 4
target triple = "spir64"

@shared = linkonce_odr addrspace(3) global [4 x i32] zeroinitializer
@padded = addrspace(3) global { i32, [28 x i8] } { i32 undef, [28 x i8] zeroinitializer }

define spir_kernel void @k(ptr addrspace(1) %out) "sycl-module-id"="k.cpp" {
  store volatile i32 4, ptr addrspace(3) @shared
  store volatile i32 5, ptr addrspace(3) @padded
  %x = load volatile i32, ptr addrspace(3) @shared
  store i32 %x, ptr addrspace(1) %out
  ret void
}
