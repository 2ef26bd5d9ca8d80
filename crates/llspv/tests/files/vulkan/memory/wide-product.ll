; The upper half of a 64-bit product is the source's own, and stays the device's work.
; check: OpCapability Int64
; init: 0x80000000
; expect: 0x40000000
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  %wide = zext i32 %x to i64
  %product = mul i64 %wide, %wide
  %upper = lshr i64 %product, 32
  %word = trunc i64 %upper to i32
  store i32 %word, ptr addrspace(11) %out
  ret void
}
