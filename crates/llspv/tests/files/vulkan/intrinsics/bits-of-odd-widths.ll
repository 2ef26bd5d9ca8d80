; The number is 0xFFFF_0010_0000, which is negative in 48 bits.
; init: 0x00100000 0xFFFF
; expect: 20 47 31 0 20 17
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 1)
  %low = load i32, ptr addrspace(11) %out
  %high = load i32, ptr addrspace(11) %second
  %low.48 = zext i32 %low to i48
  %high.48 = zext i32 %high to i48
  %raised = shl i48 %high.48, 32
  %x = or i48 %raised, %low.48
  %lowest = call i32 @llvm.spv.firstbitlow(i48 %x)
  %highest = call i32 @llvm.spv.firstbituhigh(i48 %x)
  %signed = call i32 @llvm.spv.firstbitshigh(i48 %x)
  %leading = call i48 @llvm.ctlz(i48 %x, i1 false)
  %trailing = call i48 @llvm.cttz(i48 %x, i1 false)
  %ones = call i48 @llvm.ctpop(i48 %x)
  %leading.32 = trunc i48 %leading to i32
  %trailing.32 = trunc i48 %trailing to i32
  %ones.32 = trunc i48 %ones to i32
  call void @put(i32 0, i32 %lowest)
  call void @put(i32 1, i32 %highest)
  call void @put(i32 2, i32 %signed)
  call void @put(i32 3, i32 %leading.32)
  call void @put(i32 4, i32 %trailing.32)
  call void @put(i32 5, i32 %ones.32)
  ret void
}

define void @put(i32 %at, i32 %value) {
  %handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %handle, i32 %at)
  store i32 %value, ptr addrspace(11) %word
  ret void
}
