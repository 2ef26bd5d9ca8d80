; The tests bind no multisampled image, so this is only validated.
; check-count: 2 OpImageQuerySamples
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%plane = type target("spirv.Image", float, 1, 2, 0, 1, 1, 0)
%layers = type target("spirv.Image", float, 1, 2, 1, 1, 1, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %plane = call %plane @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %layers = call %layers @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %of.plane = call <3 x i32> @llvm.spv.resource.getdimensions.ms.xy(%plane %plane)
  store <3 x i32> %of.plane, ptr addrspace(11) %out, align 4
  %of.layers = call <4 x i32> @llvm.spv.resource.getdimensions.ms.xyz(%layers %layers)
  %fourth = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 3)
  store <4 x i32> %of.layers, ptr addrspace(11) %fourth, align 4
  ret void
}
