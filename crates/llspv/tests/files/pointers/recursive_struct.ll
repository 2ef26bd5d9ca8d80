; A list node that points to its own type, and two structs that hold one another.
; check: OpTypeForwardPointer
; The only casts are to the first member of a node.
; check-count: 2 OpBitcast
; check-count: 2 OpBitcast %_ptr_Function__ptr_Function_node
; expect: 30 5
target triple = "spir64-unknown-unknown"

%node = type { ptr, i32 }
%owner = type { i32, ptr }
%part = type { %owner, i32 }

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %head = alloca %node
  %tail = alloca %node
  %part = alloca %part
  store %node { ptr null, i32 10 }, ptr %head
  store %node { ptr null, i32 20 }, ptr %tail
  store ptr %tail, ptr %head
  br label %walk
walk:
  %at = phi ptr [ %head, %entry ], [ %next, %walk ]
  %sum = phi i32 [ 0, %entry ], [ %more, %walk ]
  %place = getelementptr %node, ptr %at, i64 0, i32 1
  %value = load i32, ptr %place
  %more = add i32 %sum, %value
  %next = load ptr, ptr %at
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %walk
exit:
  store i32 %more, ptr addrspace(1) %out
  %link = getelementptr %part, ptr %part, i64 0, i32 0, i32 1
  store ptr %part, ptr %link
  %again = load volatile ptr, ptr %link
  %through = getelementptr %part, ptr %again, i64 0, i32 1
  store i32 5, ptr %through
  %direct = getelementptr %part, ptr %part, i64 0, i32 1
  %five = load i32, ptr %direct
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %five, ptr addrspace(1) %second
  ret void
}
