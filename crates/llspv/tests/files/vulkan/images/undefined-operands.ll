; Vulkan takes no `OpUndef` for an offset or a component. Here each choice gives the same.
; arg: texture2d 1x1 rgba f32 f32 5 5 5 5
; arg: sampler normalized repeat nearest
; expect: f32 5 5 5 5 5
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
%sampler = type target("spirv.Sampler")

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %texture = call %texture @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %sampler = call %sampler @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %four = call <4 x float> @llvm.spv.resource.gather(%texture %texture, %sampler %sampler, <2 x float> zeroinitializer, i32 undef, <2 x i32> undef)
  store <4 x float> %four, ptr addrspace(11) %out, align 4
  %one = call float @llvm.spv.resource.samplelevel(%texture %texture, %sampler %sampler, <2 x float> zeroinitializer, float 0.0, <2 x i32> undef)
  %fifth = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 4)
  store float %one, ptr addrspace(11) %fifth
  ret void
}
