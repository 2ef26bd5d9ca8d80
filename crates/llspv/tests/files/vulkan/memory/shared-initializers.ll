; Group-shared memory starts with its initializer in every group. Vulkan 1.3 leaves the zeros to the
; driver, and Vulkan 1.2 stores those too. Each thread adds up all the words, and then spoils them.
; groups: 3
; expect: 0 0 0 162 5652 0 3780
; case: vulkan_1_2
; flags: --target-env vulkan1.2
; check-not: OpVariable [..] Workgroup %
; case: vulkan_1_3
; check-count: 4 OpVariable [..] Workgroup %
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv-unknown-vulkan-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@array = addrspace(3) global [100 x [3 x i32]] zeroinitializer
@padded = addrspace(3) global [5 x { i32, i64 }] zeroinitializer
@bytes = addrspace(3) global [11 x i8] zeroinitializer, align 4
@scalar = addrspace(3) global i32 9
@sparse = addrspace(3) global { i32, [40 x i32], i32 } { i32 300, [40 x i32] zeroinitializer, i32 14 }
@zero = addrspace(3) global i32 0
@table = addrspace(3) global [20 x i32] [
  i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10,
  i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20]

define void @sum_and_spoil(i32 %slot, ptr addrspace(3) %variable, i32 %words) {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 %slot)
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(3) %variable, i32 %index
  %word = load i32, ptr addrspace(3) %at
  atomicrmw add ptr addrspace(11) %out, i32 %word monotonic
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  store i32 -1, ptr addrspace(3) %at
  %next = add i32 %index, 1
  %again = icmp ult i32 %next, %words
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="3,1,2" {
  call void @sum_and_spoil(i32 0, ptr addrspace(3) @array, i32 300)
  call void @sum_and_spoil(i32 1, ptr addrspace(3) @padded, i32 20)
  call void @sum_and_spoil(i32 2, ptr addrspace(3) @bytes, i32 2)
  call void @sum_and_spoil(i32 3, ptr addrspace(3) @scalar, i32 1)
  call void @sum_and_spoil(i32 4, ptr addrspace(3) @sparse, i32 42)
  call void @sum_and_spoil(i32 5, ptr addrspace(3) @zero, i32 1)
  call void @sum_and_spoil(i32 6, ptr addrspace(3) @table, i32 20)
  ret void
}
