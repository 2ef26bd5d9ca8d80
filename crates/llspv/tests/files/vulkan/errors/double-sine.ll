; The error points into the function that has been inlined.
; error: Vulkan has no Sin of `double`
; error: %y = call double @llvm.sin
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @sine(ptr addrspace(11) %at) {
  %x = load double, ptr addrspace(11) %at
  %y = call double @llvm.sin(double %x)
  store double %y, ptr addrspace(11) %at
  ret void
}

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 0)
  call void @sine(ptr addrspace(11) %out)
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
