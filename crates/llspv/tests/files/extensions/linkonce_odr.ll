; expect: 4
; case: with
; flags: --spirv-ext=+SPV_KHR_linkonce_odr
; check: LinkageAttributes "inline" LinkOnceODR
; case: without
; check-not: LinkageAttributes "inline"
target triple = "spir64-unknown-unknown"

define linkonce_odr spir_func i32 @inline() {
  ret i32 4
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call spir_func i32 @inline()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
