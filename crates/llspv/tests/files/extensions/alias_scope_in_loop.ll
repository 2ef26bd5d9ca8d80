; The scope holds within an iteration, and each one reads what the last wrote.
; flags: --spirv-ext=+SPV_INTEL_memory_access_aliasing
; check-not: INTEL
; init: 5
; expect: 5 5 5 5
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %next
  %x = load i32, ptr addrspace(1) %from, !alias.scope !2
  store i32 %x, ptr addrspace(1) %to, !noalias !2
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
