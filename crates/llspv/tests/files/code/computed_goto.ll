; An interpreter that jumps through a table of blocks, as Zig and C write one. It adds 3 for a 1,
; doubles for a 2, and stops at a 0.
; llvm: 16 22
; arg: buffer 1 2 1 2 2 0 1
; expect: 36
target triple = "spir64"

@steps = private constant [3 x ptr] [ptr blockaddress(@k, %stop), ptr blockaddress(@k, %add), ptr blockaddress(@k, %double)]

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %code) {
entry:
  br label %dispatch
dispatch:
  %value = phi i32 [ 0, %entry ], [ %sum, %add ], [ %twice, %double ]
  %at = phi ptr addrspace(1) [ %code, %entry ], [ %next, %add ], [ %next, %double ]
  %next = getelementptr i32, ptr addrspace(1) %at, i64 1
  %opcode = load i32, ptr addrspace(1) %at
  %slot = getelementptr ptr, ptr @steps, i32 %opcode
  %step = load ptr, ptr %slot
  indirectbr ptr %step, [label %add, label %stop, label %double]
add:
  %sum = add i32 %value, 3
  br label %dispatch
double:
  %twice = shl i32 %value, 1
  br label %dispatch
stop:
  store i32 %value, ptr addrspace(1) %out
  ret void
}
