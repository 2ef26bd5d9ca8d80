; warning: a SPIR-V shader cannot state its wave size
; warning: `requiredSubgroupSize` of 8
; expect: 7
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  store i32 7, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.wavesize"="4,16,8" "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
