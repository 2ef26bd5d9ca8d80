; An annotation with a number is a decoration, one with a name gets a warning, and any other is a hint.
; warning: the annotation `{pump:2}` is left out
; expect: 7
; case: written
; flags: --spirv-ext=+SPV_INTEL_cache_controls --spirv-max-version=1.4
; check: OpDecorate %k UserSemantic "mine"
; check: OpDecorate %slot UserSemantic "mine"
; check: OpDecorate %hinted CacheControlLoadINTEL 1 CachedINTEL
; check: OpDecorate %generic CacheControlStoreINTEL 0 WriteBackINTEL
; check: %hinted = OpAccessChain [..] %out
; case: refused
; warning: Decoration CacheControlLoadINTEL is left out: it needs `--spirv-ext=+SPV_INTEL_cache_controls`
; warning: Decoration CacheControlStoreINTEL is left out
; check-not: UserSemantic
target triple = "spir64"

@cached = private addrspace(1) constant [13 x i8] c"{6442:\221,1\22}\00", section "llvm.metadata"
@pump = private addrspace(1) constant [9 x i8] c"{pump:2}\00", section "llvm.metadata"
@mine = private addrspace(1) constant [5 x i8] c"mine\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) }] [{ ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr @k, ptr addrspace(1) @mine, ptr addrspace(1) null, i32 0, ptr addrspace(1) null }], section "llvm.metadata"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca i32
  call void @llvm.var.annotation.p0.p1(ptr %slot, ptr addrspace(1) @mine, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  call void @llvm.var.annotation.p0.p1(ptr %slot, ptr addrspace(1) @pump, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %hinted = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %out, ptr addrspace(1) @cached, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %zero = load i32, ptr addrspace(1) %hinted
  store i32 %zero, ptr %slot
  %seven = add i32 %zero, 7
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4), !spirv.Decorations !{!{i32 6443, i32 0, i32 2}}
  store i32 %seven, ptr addrspace(4) %generic
  ret void
}
