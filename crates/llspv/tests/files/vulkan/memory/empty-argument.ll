; check-not: OpFunctionCall
; init: 20
; expect: 21
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)
define internal i32 @next({} %tag, i32 %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  %result = call i32 @next({} zeroinitializer, i32 %x)
  store i32 %result, ptr addrspace(11) %out
  ret void
}
