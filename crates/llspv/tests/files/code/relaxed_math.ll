; `Fast` needs every flag but `contract`, as `-cl-fast-relaxed-math` gives them.
; check: OpDecorate %product FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast
; check: OpDecorate %sum FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip
; check-count: 1 |Fast
; arg: 1.5
; expect: 3.75
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %product = fmul reassoc nnan ninf nsz arcp afn float %x, %x
  %sum = fadd nnan ninf nsz arcp contract afn float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}
