; An intrinsic that has no meaning on a device is an error that says why, with or without a result.
; error: `llvm.eh.unwind.init` is not supported: nothing unwinds the stack
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  call void @llvm.eh.unwind.init()
  ret void
}
