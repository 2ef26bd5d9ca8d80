; flags: --spirv-ext=+SPV_INTEL_inline_assembly
; check-count: 1 OpAsmTargetINTEL "spir64"
; check-count: 1 SideEffectsINTEL
; check-count: 1 "shl $0 $1 2" "=rw,rw"
; check: OpAsmCallINTEL %uint [..] %x
; check: OpAsmCallINTEL %uint [..] %y
; check: %pair = OpAsmCallINTEL [..] %z %uint_7
; check: OpAsmCallINTEL %void
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 asm "shl $0 $1 2", "=rw,rw"(i32 %x)
  %z = call i32 asm "shl $0 $1 2", "=rw,rw"(i32 %y)
  %pair = call { i32, float } asm "both $0 $1 $2 $3", "=rw,=rw,rw,i"(i32 %z, i32 7)
  %second = extractvalue { i32, float } %pair, 1
  call void asm sideeffect "put $0 $1", "rw,rw,~{memory}"(ptr addrspace(1) %out, float %second)
  ret void
}
