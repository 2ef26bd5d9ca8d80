; The load is from the last byte that an offset can name, in code that never runs.
; expect: 7
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %variable = alloca i32
  %out.handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %out.handle, i32 0)
  %flag = load i1, ptr addrspace(11) %out
  store i32 7, ptr addrspace(11) %out
  br i1 %flag, label %never, label %end

never:
  %half = getelementptr i8, ptr %variable, i64 9223372036854775807
  %nearly = getelementptr i8, ptr %half, i64 9223372036854775807
  %last = getelementptr i8, ptr %nearly, i64 1
  %value = load i32, ptr %last
  store i32 %value, ptr addrspace(11) %out
  br label %end

end:
  ret void
}
