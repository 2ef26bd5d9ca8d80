; The warning is at the call, in the function that it was inlined from.
; warning: this `target("spirv.Sampler")` is never bound to a resource
; warning: %colour = call float @llvm.spv.resource.samplelevel
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
%sampler = type target("spirv.Sampler")

define float @sample(%sampler %sampler) {
  %texture = call %texture @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %colour = call float @llvm.spv.resource.samplelevel(%texture %texture, %sampler %sampler, <2 x float> zeroinitializer, float 0.0, <2 x i32> zeroinitializer)
  %doubled = fadd float %colour, %colour
  ret float %doubled
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %colour = call float @sample(%sampler poison)
  store float %colour, ptr addrspace(11) %out
  ret void
}
