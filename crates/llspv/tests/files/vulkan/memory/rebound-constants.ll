; The member could be in either buffer.
; error: a constant buffer must always have the same handle
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", <{ i32 }>, 2, 0)
@holder = global %buffer poison
@member = external addrspace(12) global i32
!hlsl.cbs = !{!0}
!0 = !{ptr @holder, ptr addrspace(12) @member}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %first = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %second = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  store %buffer %first, ptr @holder
  store %buffer %second, ptr @holder
  %value = load volatile i32, ptr addrspace(12) @member
  ret void
}
