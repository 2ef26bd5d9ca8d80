; The flag alone selects Vulkan, and the version is the lowest that will do.
; flags: --target-env vulkan1.3
; check: ; Version: 1.3
; check-count: 1 OpCapability
; expect: 7

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  store i32 7, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
