; SPIR-V's struct cannot hold the bytes, which must not be taken for padding.
; init: 2
; expect: 30
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)
@g = addrspace(10) global { i32, [4 x i8] } { i32 -1, [4 x i8] [i8 10, i8 20, i8 30, i8 40] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  %address = getelementptr { i32, [4 x i8] }, ptr addrspace(10) @g, i32 0, i32 1, i32 %x
  %byte = load i8, ptr addrspace(10) %address
  %word = zext i8 %byte to i32
  store i32 %word, ptr addrspace(11) %out
  ret void
}
