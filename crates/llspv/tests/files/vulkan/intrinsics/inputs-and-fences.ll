; The last thread is lane 7 of the second wave, whose lanes hold -4 to 3.
; groups: 1 3
; check-count: 3 OpMemoryBarrier
; check-count: 1 OpControlBarrier
; expect: 3 7 8 8 1 2  3 -4 0x0f
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="16,1,1" {
  %groups = call i32 @llvm.spv.num.workgroups(i32 1)
  call void @put(i32 0, i32 %groups)
  %lane = call i32 @llvm.spv.subgroup.local.invocation.id()
  call void @put(i32 1, i32 %lane)
  %lanes = call i32 @llvm.spv.wave.get.lane.count()
  call void @put(i32 2, i32 %lanes)
  %size = call i32 @llvm.spv.subgroup.size()
  call void @put(i32 3, i32 %size)
  %wave = call i32 @llvm.spv.subgroup.id()
  call void @put(i32 4, i32 %wave)
  %waves = call i32 @llvm.spv.num.subgroups()
  call void @put(i32 5, i32 %waves)

  call void @llvm.spv.group.memory.barrier()
  call void @llvm.spv.device.memory.barrier()
  call void @llvm.spv.all.memory.barrier()
  call void @llvm.spv.device.memory.barrier.with.group.sync()

  %x = sub i32 %lane, 4
  %most = call i32 @llvm.spv.wave.reduce.max(i32 %x)
  call void @put(i32 6, i32 %most)
  %least = call i32 @llvm.spv.wave.reduce.min(i32 %x)
  call void @put(i32 7, i32 %least)
  %is.negative = icmp slt i32 %x, 0
  %votes = call <4 x i32> @llvm.spv.wave.ballot(i1 %is.negative)
  %first.votes = extractelement <4 x i32> %votes, i32 0
  call void @put(i32 8, i32 %first.votes)
  ret void
}

; Only the last thread writes.
define void @put(i32 %at, i32 %value) {
  %index = call i32 @llvm.spv.flattened.thread.id.in.group()
  %is.last = icmp eq i32 %index, 15
  br i1 %is.last, label %write, label %end

write:
  %handle = call %words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words %handle, i32 %at)
  store i32 %value, ptr addrspace(11) %word
  br label %end

end:
  ret void
}
