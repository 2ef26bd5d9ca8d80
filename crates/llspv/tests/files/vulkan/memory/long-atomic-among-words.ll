; The index could reach either field, so the variable is held as words, of the size that the atomic needs.
; init: 1
; expect: 0 9 4 2
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)
%shared = type { [2 x i32], i64 }
@g = external addrspace(3) global %shared

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  store %shared { [2 x i32] zeroinitializer, i64 u0x1ffffffff }, ptr addrspace(3) @g
  %word = getelementptr i32, ptr addrspace(3) @g, i32 %x
  store i32 9, ptr addrspace(3) %word
  %long = getelementptr i8, ptr addrspace(3) @g, i32 8
  %old = atomicrmw add ptr addrspace(3) %long, i64 5 monotonic
  call void @llvm.memcpy.p11.p3.i32(ptr addrspace(11) %out, ptr addrspace(3) @g, i32 16, i1 false)
  ret void
}
