; Before clang 22, a type of its own gave the offsets of a constant buffer.
; arg: uniform 0 0 0 0  1 2 3 4
; expect: 1 2 3 4
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@buffer = internal global target("spirv.VulkanBuffer", target("spirv.Layout", { float, <3 x i32>, i32 }, 32, 0, 16, 28), 2, 0) poison
@triple = external addrspace(12) global <3 x i32>
@last = external addrspace(12) global i32

declare target("spirv.VulkanBuffer", target("spirv.Layout", { float, <3 x i32>, i32 }, 32, 0, 16, 28), 2, 0) @llvm.spv.resource.handlefrombinding.layout_0(i32, i32, i32, i32, ptr)

!hlsl.cbs = !{!0}
!0 = !{ptr @buffer, null, ptr addrspace(12) @triple, ptr addrspace(12) @last}

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  %handle = call target("spirv.VulkanBuffer", target("spirv.Layout", { float, <3 x i32>, i32 }, 32, 0, 16, 28), 2, 0) @llvm.spv.resource.handlefrombinding.layout_0(i32 0, i32 1, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", target("spirv.Layout", { float, <3 x i32>, i32 }, 32, 0, 16, 28), 2, 0) %handle, ptr @buffer
  %triple = load <3 x i32>, ptr addrspace(12) @triple
  %last = load i32, ptr addrspace(12) @last
  %wide = shufflevector <3 x i32> %triple, <3 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  %all = insertelement <4 x i32> %wide, i32 %last, i32 3
  store <4 x i32> %all, ptr addrspace(11) %out, align 4
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
