; A loop with two entries.
; expect: 111 122 111 122
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %out.handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %ones, label %tens
tens:
  %t = phi i32 [ 100, %0 ], [ %with.one, %ones ]
  %with.ten = add i32 %t, 10
  br label %ones
ones:
  %o = phi i32 [ 99, %0 ], [ %with.ten, %tens ]
  %with.one = add i32 %o, 1
  %limit = select i1 %odd, i32 120, i32 110
  %again = icmp ult i32 %with.one, %limit
  br i1 %again, label %tens, label %done
done:
  %mine = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out.handle, i32 %id)
  store i32 %with.one, ptr addrspace(11) %mine
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
