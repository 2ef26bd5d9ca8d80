; A copy for each thread would hide the stores of the others.
; error: a global variable with a handle or a pointer must be private
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@shared = external addrspace(3) global %buffer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store %buffer %handle, ptr addrspace(3) @shared
  ret void
}
