; An odd width that is switched over is widened even where the extension is allowed.
; flags: --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; check-not: OpExtension
; init: 6
; expect: 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %word = load i32, ptr addrspace(1) %out
  %low = trunc i32 %word to i2
  switch i2 %low, label %exit [ i2 -2, label %two ]
two:
  store i32 1, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
