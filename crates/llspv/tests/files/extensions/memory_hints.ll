; vulkan-warning: a cache hint is left out of a kernel for Vulkan
; flags: --spirv-ext=+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing
; check: CacheControlLoadINTEL 0 CachedINTEL
; check: CacheControlStoreINTEL 1 WriteBackINTEL
; check-count: 1 OpAliasDomainDeclINTEL
; check-count: 2 OpAliasScopeDeclINTEL
; check-count: 2 Aligned|AliasScopeINTELMask|NoAliasINTELMask
; arg: buffer 6
; expect: 6
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in, !alias.scope !3, !noalias !4, !spirv.DecorationCacheControlINTEL !5
  store i32 %x, ptr addrspace(1) %out, !alias.scope !4, !noalias !3, !spirv.DecorationCacheControlINTEL !7
  ret void
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{!6, !9}
!6 = !{i32 6442, i32 0, i32 1, i32 0}
!7 = !{!8}
!8 = !{i32 6443, i32 1, i32 2, i32 1}
!9 = !{i32 6442, i32 1, i32 0, i32 0}
