; A copy by words passes over the fourth word of each vector, which no lane stands for.
; check-not: OpTypeVector
; init: 8 1 2 3 4 5 6 7
; expect: 7
target datalayout = "e-i64:64-v96:128-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  %vectors = alloca [2 x <3 x i32>]
  %length = shl i32 %x, 2
  call void @llvm.memcpy.p0.p11.i32(ptr %vectors, ptr addrspace(11) %out, i32 %length, i1 false)
  %offset = sub i32 %x, 1
  %address = getelementptr i32, ptr %vectors, i32 %offset
  %last = load i32, ptr %address
  store i32 %last, ptr addrspace(11) %out
  ret void
}
