; Layers, a cube, and a volume whose texels have 16 bits and no stated format.
; arg: texture2d_array 2x1x3 r u32 1 2 3 4 5 6
; arg: texturecube 1x1x6 r f32 f32 1 2 3 4 5 6
; arg: sampler normalized clamp_to_edge nearest
; arg: image3d 1x1x2 r i16 i16 -7 0
; expect: 2 1 3 6 f32 4
; expect-arg: 4 i16 -7 -8
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  %layers = call target("spirv.Image", i32, 1, 2, 1, 0, 1, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %cube = call target("spirv.Image", float, 3, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %sampler = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %volume = call target("spirv.SignedImage", i16, 2, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %size = call <3 x i32> @llvm.spv.resource.getdimensions.xyz(target("spirv.Image", i32, 1, 2, 1, 0, 1, 0) %layers)
  store <3 x i32> %size, ptr addrspace(11) %out, align 4
  %texel = call i32 @llvm.spv.resource.load.level(target("spirv.Image", i32, 1, 2, 1, 0, 1, 0) %layers, <3 x i32> <i32 0, i32 0, i32 2>, i32 0, <2 x i32> <i32 1, i32 0>)
  %fourth = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 3)
  store i32 %texel, ptr addrspace(11) %fourth
  %face = call float @llvm.spv.resource.samplelevel(target("spirv.Image", float, 3, 2, 0, 0, 1, 0) %cube, target("spirv.Sampler") %sampler, <3 x float> <float 0.0, float -1.0, float 0.0>, float 0.0, <3 x i32> zeroinitializer)
  %fifth = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 4)
  store float %face, ptr addrspace(11) %fifth
  %near.at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.SignedImage", i16, 2, 2, 0, 0, 2, 0) %volume, <3 x i32> zeroinitializer)
  %far.at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.SignedImage", i16, 2, 2, 0, 0, 2, 0) %volume, <3 x i32> <i32 0, i32 0, i32 1>)
  %near = load i16, ptr addrspace(11) %near.at
  %less = sub i16 %near, 1
  store i16 %less, ptr addrspace(11) %far.at
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
