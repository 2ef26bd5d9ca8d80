; What GLSL.std.450 lacks, or rounds otherwise.
; arg: buffer f32 2.5 -0.5 0.49999997 nan
; expect: f32 3 -1 0 nan  ~1e-4 -2.5 316.2278 u32 1 0
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  %in.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %in = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %in.handle, i32 0)
  %x = load <4 x float>, ptr addrspace(11) %in, align 4
  %rounded = call <4 x float> @llvm.round(<4 x float> %x)
  %first = extractelement <4 x float> %x, i32 0
  %second = extractelement <4 x float> %x, i32 1
  %nan = extractelement <4 x float> %x, i32 3
  %signed = call float @llvm.copysign(float %first, float %second)
  %power = call float @llvm.exp10(float %first)
  %unordered = fcmp uno float %first, %nan
  %ordered = fcmp ord float %first, %nan
  %a = insertvalue { <4 x float>, float, float, i32, i32 } poison, <4 x float> %rounded, 0
  %b = insertvalue { <4 x float>, float, float, i32, i32 } %a, float %signed, 1
  %c = insertvalue { <4 x float>, float, float, i32, i32 } %b, float %power, 2
  %unordered.word = zext i1 %unordered to i32
  %ordered.word = zext i1 %ordered to i32
  %d = insertvalue { <4 x float>, float, float, i32, i32 } %c, i32 %unordered.word, 3
  %e = insertvalue { <4 x float>, float, float, i32, i32 } %d, i32 %ordered.word, 4
  store { <4 x float>, float, float, i32, i32 } %e, ptr addrspace(11) %out, align 4
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
