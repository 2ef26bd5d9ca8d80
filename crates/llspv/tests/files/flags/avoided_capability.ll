; A hint is left out where it would need the capability.
; flags: --spirv-ext=+SPV_KHR_expect_assume --avoid-spirv-capabilities=Shader,ExpectAssumeKHR
; check-not: Assume
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %null = icmp ne ptr addrspace(1) %p, null
  call void @llvm.assume(i1 %null)
  ret void
}
