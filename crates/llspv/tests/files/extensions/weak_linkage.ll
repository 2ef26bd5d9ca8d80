; case: named
; flags: --spirv-ext=+SPV_AMD_weak_linkage
; check: OpCapability WeakLinkageAMD
; check: LinkageAttributes "setting" WeakAMD
; check: LinkageAttributes "hook" WeakAMD
; check: LinkageAttributes "strong" Export
; case: all
; flags: --spirv-ext=+all
; check: LinkageAttributes "hook" Export
; check-not: WeakAMD
target triple = "spir64"

@setting = weak addrspace(1) global i32 1

define weak spir_func i32 @hook() {
  ret i32 1
}

define spir_func i32 @strong() {
  ret i32 2
}
