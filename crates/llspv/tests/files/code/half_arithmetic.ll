; check: OpCapability Float16
; check-not: Float16Buffer
; init: f16 1.5
; expect: f16 3.75
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load half, ptr addrspace(1) %out
  %y = fmul half %x, 2.5
  store half %y, ptr addrspace(1) %out
  ret void
}
