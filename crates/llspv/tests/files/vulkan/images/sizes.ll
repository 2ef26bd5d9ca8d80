; The size of a level, and then how many levels there are.
; arg: texture1d 8/4 r f32
; arg: texture2d 8x4/2 r f32
; arg: texture3d 8x4x2/3 r f32
; expect: 2 4  8 4  4 2 1 3
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%line = type target("spirv.Image", float, 0, 2, 0, 0, 1, 0)
%plane = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)
%volume = type target("spirv.Image", float, 2, 2, 0, 0, 1, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %line = call %line @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %plane = call %plane @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %volume = call %volume @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %of.line = call <2 x i32> @llvm.spv.resource.getdimensions.levels.x(%line %line, i32 2)
  store <2 x i32> %of.line, ptr addrspace(11) %out, align 4
  %of.plane = call <2 x i32> @llvm.spv.resource.getdimensions.xy(%plane %plane)
  %third = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 2)
  store <2 x i32> %of.plane, ptr addrspace(11) %third, align 4
  %of.volume = call <4 x i32> @llvm.spv.resource.getdimensions.levels.xyz(%volume %volume, i32 1)
  %fifth = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 4)
  store <4 x i32> %of.volume, ptr addrspace(11) %fifth, align 4
  ret void
}
