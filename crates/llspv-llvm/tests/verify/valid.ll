source_filename = "a \22b\22.cl"
target datalayout = "e-i64:64"
target triple = "spir64"

%"outer struct" = type <{ %inner, [3 x i8] }>
%inner = type { i1, ptr addrspace(1) }
%unknown = type opaque

@0 = private addrspace(1) constant %"outer struct" <{ %inner { i1 true, ptr addrspace(1) @"1st" }, [3 x i8] c"a\22\00" }>, section "s", align 8
@"1st" = external hidden addrspace(1) global %unknown
@floats = global { half, bfloat, float, float, float, double, double } { half 0xH3C00, bfloat 0xR3F80, float 0.10000000149011612, float 0x7FF0000020000000, float -0.0, double 1.0e300, double 5.0e-324 }
@wide = global { i100, i192, x86_fp80, fp128 } { i100 -2, i192 u0x000000000000000100000000000000000000000000000002, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@offset = weak_odr thread_local global i64 add nuw (i64 ptrtoint (ptr @floats to i64), i64 4)
@second = internal alias i8, ptr getelementptr inbounds (i8, ptr @floats, i64 2)

declare !kernel_arg_name !0 spir_func signext i8 @variadic(ptr byval(%inner) align 8, ...) convergent

define spir_kernel void @k(ptr addrspace(1) noalias dereferenceable(4) %0, <2 x ptr> %pointers, target("spirv.Pipe", 1) %pipe) !reqd_work_group_size !1 {
1:
  %2 = alloca %inner, i64 2, align 8
  %3 = call spir_func signext i8 (ptr, ...) @variadic(ptr byval(%inner) align 8 %2, double 1.5) convergent [ "tag"(i32 1), "other"() ]
  %4 = cmpxchg weak volatile ptr addrspace(1) %0, i8 %3, i8 -1 syncscope("workgroup") acq_rel acquire, align 1
  %5 = extractvalue { i8, i1 } %4, 1
  %6 = getelementptr nusw nuw %inner, <2 x ptr> %pointers, i64 1, <2 x i32> <i32 1, i32 1>
  %7 = shufflevector <2 x ptr> %6, <2 x ptr> poison, <3 x i32> <i32 3, i32 poison, i32 0>
  switch i8 %3, label %head [ i8 0, label %head i8 1, label %end ]

tail:
  %next = fadd nnan contract float %old, 1.0
  br i1 %5, label %head, label %end, !llvm.loop !2

head:
  %sum = phi fast float [ 0.0, %1 ], [ %next, %tail ], [ 0.0, %1 ]
  %old = atomicrmw fadd ptr addrspace(1) %0, float %sum monotonic, align 4
  %same = icmp samesign ult i8 %3, 4
  fence syncscope("singlethread") seq_cst
  br label %tail

dead:
  %cycle = add nuw nsw i8 %cycle, 1
  store atomic volatile float %next, ptr %2 release, align 4
  unreachable

end:
  ret void
}

!opencl.ocl.version = !{!3}

!0 = !{!"p", null}
!1 = !{i32 8, i32 1, i32 1}
!2 = distinct !{!2, !4}
!3 = !{i32 2, i32 0}
!4 = !{!"llvm.loop.unroll.disable"}
