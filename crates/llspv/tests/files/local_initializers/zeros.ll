; Every work-group starts with zeros, whatever its shape and whatever the group before it left. Each
; work item counts the bytes that are not zero, and then spoils them all.
; expect: 0 24
; global: 4 3 2
; case: one_item
; local: 1 1 1
; case: row
; local: 4 1 1
; case: column
; local: 1 3 1
; case: box
; local: 2 3 2
; case: opencl_1_2
; flags: --target-env opencl1.2
; spirv-val: --target-env opencl1.2
; local: 2 1 2
target triple = "spir64-unknown-unknown"

@large = internal addrspace(3) global [1001 x i32] zeroinitializer, align 4
@odd = common addrspace(3) global [7 x i8] zeroinitializer, align 1
@padded = internal addrspace(3) global { i8, i64, i24 } zeroinitializer, align 8

define internal spir_func i32 @count_and_spoil(ptr addrspace(3) %bytes, i64 %size) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = getelementptr i8, ptr addrspace(3) %bytes, i64 %index
  %byte = load volatile i8, ptr addrspace(3) %at
  %is_set = icmp ne i8 %byte, 0
  %one = zext i1 %is_set to i32
  %sum = add i32 %count, %one
  %next = add i64 %index, 1
  %again = icmp ult i64 %next, %size
  br i1 %again, label %loop, label %done
done:
  call spir_func void @_Z7barrierj(i32 1)
  call void @llvm.memset.p3.i64(ptr addrspace(3) %bytes, i8 -1, i64 %size, i1 true)
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = call spir_func i32 @count_and_spoil(ptr addrspace(3) @large, i64 4004)
  %b = call spir_func i32 @count_and_spoil(ptr addrspace(3) @odd, i64 7)
  %c = call spir_func i32 @count_and_spoil(ptr addrspace(3) @padded, i64 24)
  %ab = add i32 %a, %b
  %all = add i32 %ab, %c
  atomicrmw add ptr addrspace(1) %out, i32 %all syncscope("device") monotonic
  %items = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw add ptr addrspace(1) %items, i32 1 syncscope("device") monotonic
  ret void
}

declare spir_func void @_Z7barrierj(i32) convergent
