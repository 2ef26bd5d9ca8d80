; flags: --spirv-ext=+SPV_INTEL_cache_controls
; warning: a second Decoration CacheControlLoadINTEL is left out
; warning: a second Decoration CacheControlStoreINTEL is left out
; check-count: 3 CacheControlLoadINTEL 0 CachedINTEL
; check-count: 3 CacheControlStoreINTEL 0 WriteBackINTEL
; check-not: UncachedINTEL
; expect: 0 6
target triple = "spir64-unknown-unknown"

@six = addrspace(1) constant i32 6, !spirv.Decorations !0

define spir_kernel void @k(ptr addrspace(1) %out) !spirv.ParameterDecorations !{!0} {
  %x = load i32, ptr addrspace(1) @six
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1, !spirv.Decorations !0
  store i32 %x, ptr addrspace(1) %second
  ret void
}

!0 = !{!1, !2, !3, !4}
!1 = !{i32 6442, i32 0, i32 1}
!2 = !{i32 6442, i32 1, i32 0}
!3 = !{i32 6443, i32 0, i32 2}
!4 = !{i32 6443, i32 1, i32 0}
