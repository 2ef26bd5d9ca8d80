; arg: buffer f32 1.0 1e-40 inf nan
; expect: 12 8 2 1
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  %in.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %in = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %in.handle, i32 0)
  %x = load <4 x float>, ptr addrspace(11) %in, align 4
  %nan = call <4 x i1> @llvm.spv.isnan(<4 x float> %x)
  %infinite = call <4 x i1> @llvm.spv.isinf(<4 x float> %x)
  %normal = call <4 x i1> @llvm.spv.isnormal(<4 x float> %x)
  %finite = call <4 x i1> @llvm.spv.isfinite(<4 x float> %x)
  %ones = zext <4 x i1> %nan to <4 x i32>
  %twos = select <4 x i1> %infinite, <4 x i32> splat (i32 2), <4 x i32> %ones
  %eights = select <4 x i1> %finite, <4 x i32> splat (i32 8), <4 x i32> %twos
  %all = select <4 x i1> %normal, <4 x i32> splat (i32 12), <4 x i32> %eights
  store <4 x i32> %all, ptr addrspace(11) %out, align 4
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
