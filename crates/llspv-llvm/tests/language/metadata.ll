; The metadata that is kept: shared, cyclic, written in place and used before its definition.
; llvm: 14 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@g = global i32 0, !spirv.Decorations !{!{i32 41, !"name", i32 0}}

declare !kernel_arg_name !1 void @declared(i32)

define spir_kernel void @k(i32 %n) !kernel_arg_type !1 !kernel_arg_base_type !2 !reqd_work_group_size !{i32 1, i32 2, i32 3} !vec_type_hint !3 {
entry:
  br label %loop
loop:
  call void @declared(i32 %n), !noalias !6, !alias.scope !6
  br i1 true, label %loop, label %exit, !llvm.loop !4
exit:
  ret void
}

!opencl.ocl.version = !{!0, !0}
!spirv.Source = !{}
!opencl.ocl.version = !{!9}
!0 = !{i32 2, i32 0}
!1 = !{!"in\22t"}
!2 = !{!"in\22t"}
!3 = !{<4 x float> undef, i32 0}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.count", i32 4}
!6 = !{!7}
!7 = !{!7, !8}
!8 = distinct !{!8, !"domain"}
!9 = !{null, !{}, !10, null, double 1.5}
!10 = distinct !{!9}
