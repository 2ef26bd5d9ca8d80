; So may an extension that is allowed.
; flags: --spirv-ext=+SPV_KHR_no_integer_wrap_decoration
; check: ; Version: 1.0
; check: OpExtension "SPV_KHR_no_integer_wrap_decoration"
; check: OpDecorate %next NoSignedWrap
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
