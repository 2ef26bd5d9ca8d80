; Without Intel's unregistered extension, its decoration becomes the registered one or gets a
; warning. The host may look for the variable, so it stays although no code uses it.
; check: OpName %counter
; case: registered
; flags: --spirv-ext=+all
; check: OpDecorate %counter HostAccessINTEL ReadWriteINTEL "_Z7counter"
; case: refused
; warning: Decoration HostAccessINTEL is left out: it needs `--spirv-ext=+SPV_INTEL_global_variable_host_access`
target triple = "spir64"

@counter = internal addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6147, i32 3, !"_Z7counter"}}
