; Constant expressions in a phi and inside aggregates become instructions.
; check-not: OpSpecConstantOp
; arg: 1
; expect: 33 8 22
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@data = internal addrspace(1) global [3 x i32] [i32 11, i32 22, i32 33]

define spir_kernel void @k(ptr addrspace(1) %out, i32 %which) {
entry:
  switch i32 %which, label %other [ i32 1, label %join
                                    i32 2, label %join ]
other:
  br label %join
join:
  %chosen = phi ptr addrspace(1) [ getelementptr (i32, ptr addrspace(1) @data, i64 2), %entry ], [ getelementptr (i32, ptr addrspace(1) @data, i64 2), %entry ], [ @data, %other ]
  %a = load i32, ptr addrspace(1) %chosen
  %b = extractelement <2 x i32> <i32 0, i32 sub (i32 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @data, i64 8) to i32), i32 ptrtoint (ptr addrspace(1) @data to i32))>, i32 %which
  %member = extractvalue { ptr addrspace(1), [1 x ptr addrspace(1)] } { ptr addrspace(1) @data, [1 x ptr addrspace(1)] [ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @data, i64 1)] }, 1, 0
  %c = load i32, ptr addrspace(1) %member
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %out2
  ret void
}
