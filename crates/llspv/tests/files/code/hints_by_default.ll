; By default no hint raises the version.
; check: ; Version: 1.0
; check: OpStore %place %next Volatile|Aligned|Nontemporal 4
; check: OpLoopMerge %exit %loop Unroll
; check-not: Wrap
; check-not: OpExtension
; arg: 3
; expect: 1 2 3 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store volatile i32 %next, ptr addrspace(1) %place, align 4, !nontemporal !2
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = !{i32 1}
