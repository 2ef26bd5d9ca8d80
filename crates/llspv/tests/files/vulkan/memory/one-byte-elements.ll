; A structured buffer of single bytes is not a byte-address buffer: its index still counts.
; init: 0x04030201 0
; expect: 0x04030201 0x0300
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x { i8 }], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 2)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 5)
  %byte = load i8, ptr addrspace(11) %from
  store i8 %byte, ptr addrspace(11) %to
  ret void
}
