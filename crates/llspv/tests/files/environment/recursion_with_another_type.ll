; A call that does not fit its callee is repaired too late for the cycle to become a loop.
; flags: --target-env opencl3.0
; error: OpenCL 3.0 does not allow recursion
target triple = "spir64"

define internal void @f(i32 %x) {
  call void @f(float 1.0)
  ret void
}

define spir_kernel void @k() {
  call void @f(i32 0)
  ret void
}
