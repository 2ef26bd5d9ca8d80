; The counter is at binding 5 of set 2.
; arg: @2.5 buffer 10
; expect: 10
; expect-arg: 1 11
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%counter = type target("spirv.VulkanBuffer", i32, 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %counter = call %counter @llvm.spv.resource.counterhandlefrombinding(%words %handle, i32 5, i32 2)
  %count = call i32 @llvm.spv.resource.updatecounter(%counter %counter, i8 1)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %handle, i32 0)
  store i32 %count, ptr addrspace(11) %out
  ret void
}
