; Intel's runtime has atomics on generic pointers only for OpenCL C++, unless it is given an
; option. So a module with one is said to be in that language.
; check: OpSource OpenCL_CPP 100000
; global: 4
; expect: 12
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %bits = ptrtoint ptr addrspace(1) %out to i64
  %slot = alloca i64
  store volatile i64 %bits, ptr %slot
  %same = load volatile i64, ptr %slot
  %generic = inttoptr i64 %same to ptr addrspace(4)
  %old = atomicrmw add ptr addrspace(4) %generic, i32 3 syncscope("device") monotonic
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 1, i32 2}
