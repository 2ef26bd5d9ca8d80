; A store of zeros also sets the members that SPIR-V's struct has only padding for.
; init: -1 -1 -1 -1
; expect: 0 0 0 -1
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%element = type { i32, [4 x i8], float }
%buffer = type target("spirv.VulkanBuffer", [0 x %element], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  store %element zeroinitializer, ptr addrspace(11) %out
  ret void
}
