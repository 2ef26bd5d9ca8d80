; groups: 3 2
; expect: 3 2 1
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@groups = external addrspace(7) externally_initialized constant <3 x i32>, !spirv.Decorations !0

!0 = !{!1}
!1 = !{i32 11, i32 24}

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  %groups = load <3 x i32>, ptr addrspace(7) @groups
  store <3 x i32> %groups, ptr addrspace(11) %out, align 4
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
