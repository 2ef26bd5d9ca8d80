; What other modules can name is exported, what is used is imported, and the rest is left out.
; check: OpDecorate %table Constant
; check: OpDecorate %table Alignment 16
; check: LinkageAttributes "table" Export
; check: LinkageAttributes "visible" Export
; check: LinkageAttributes "elsewhere" Import
; check: LinkageAttributes "needed" Import
; check-count: 4 LinkageAttributes
; check-not: unused
; imports: needed
target triple = "spir64-unknown-unknown"

@table = addrspace(2) constant [2 x i32] [i32 1, i32 2], align 16
@elsewhere = external addrspace(1) global i32
@unused.variable = internal addrspace(1) global double 1.0

declare spir_func void @needed(i32)
declare spir_func void @unused.declaration()

define internal spir_func void @unused.definition() {
  ret void
}

define linkonce_odr spir_func void @inline(i32 %x) {
  call spir_func void @needed(i32 %x)
  ret void
}

define spir_func void @visible() {
  %x = load i32, ptr addrspace(1) @elsewhere
  call spir_func void @inline(i32 %x)
  ret void
}
