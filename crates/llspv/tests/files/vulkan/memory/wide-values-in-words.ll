; The optimiser's 64-bit counters, 33-bit products and pairs of words need no `Int64`.
; check-not: Int64
; init: 100000
; expect: 704982704 5 0xc001869f 0xffffffff 1
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.VulkanBuffer", [0 x [8 x i32]], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %x = load i32, ptr addrspace(11) %out
  %less = sub i32 %x, 1
  %left = zext i32 %x to i33
  %right = zext i32 %less to i33
  %product = mul i33 %left, %right
  %half = lshr i33 %product, 1
  %series = trunc i33 %half to i32
  store i32 %series, ptr addrspace(11) %out
  br label %loop

loop:
  %counter = phi i64 [ u0xfffffffe, %entry ], [ %next, %loop ]
  %rounds = phi i32 [ 1, %entry ], [ %more, %loop ]
  %next = add i64 %counter, 1
  %more = add i32 %rounds, 1
  %again = icmp sle i64 %next, u0x100000002
  br i1 %again, label %loop, label %done

done:
  %second = getelementptr i32, ptr addrspace(11) %out, i32 1
  store i32 %rounds, ptr addrspace(11) %second
  %wide = sext i32 %less to i64
  %raised = shl i64 %next, 62
  %lowered = ashr i64 %raised, 32
  %pair = or i64 %lowered, %wide
  %third = getelementptr i32, ptr addrspace(11) %out, i32 2
  store i64 %pair, ptr addrspace(11) %third, align 4
  %same = bitcast i64 %wide to i64
  %difference = sub i64 %same, %next
  %is_negative = icmp slt i64 %difference, 0
  %flag = zext i1 %is_negative to i32
  %fifth = getelementptr i32, ptr addrspace(11) %out, i32 4
  store i32 %flag, ptr addrspace(11) %fifth
  ret void
}
