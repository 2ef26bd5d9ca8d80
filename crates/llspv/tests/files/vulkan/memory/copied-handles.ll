; Each copy of a handle is known to be of one resource, so nothing branches.
; check-not: OpSwitch
; arg: buffer 5
; expect: 5
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)
%pair = type { i32, [2 x %buffer] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %other = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %original = alloca %pair
  %copy = alloca [2 x %buffer]
  %first = getelementptr %pair, ptr %original, i32 0, i32 1, i32 0
  %second = getelementptr %pair, ptr %original, i32 0, i32 1, i32 1
  store %buffer %handle, ptr %first
  store %buffer %other, ptr %second
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr %first, i32 16, i1 false)
  %address = getelementptr %buffer, ptr %copy, i32 1
  %copied = load %buffer, ptr %address
  %in = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %copied, i32 0)
  %x = load i32, ptr addrspace(11) %in
  store i32 %x, ptr addrspace(11) %out
  ret void
}
