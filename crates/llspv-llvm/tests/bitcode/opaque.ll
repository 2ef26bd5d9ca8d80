source_filename = "opaque"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-G1"
target triple = "spirv64"

%packed = type <{ i8, [2 x { i32, float }] }>

@text = private unnamed_addr addrspace(2) constant [4 x i8] c"a\FFb\00"
@shared = weak_odr hidden thread_local addrspace(3) externally_initialized global %packed poison, align 16, !spirv.Decorations !0
@ring = addrspace(1) global { ptr addrspace(1), i64 } { ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @ring, i64 8), i64 -9223372036854775808 }

define spir_kernel void @arithmetic(i32 signext %a, <4 x float> %v, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image) #0 !reqd_work_group_size !2 !dbg !13 {
  %sum = add nuw nsw i32 %a, 1, !dbg !15
  %quotient = sdiv exact i32 %sum, -7, !dbg !15
  %bits = or disjoint i32 %quotient, 64
  %narrow = trunc nuw i32 %bits to i8, !dbg !16
  %wide = zext nneg i8 %narrow to i128
  %product = mul i128 %wide, 170141183460469231731687303715884105727
  %real = uitofp nneg i8 %narrow to float
  %scaled = fmul reassoc nsz afn <4 x float> %v, splat (float 0.5)
  %negated = fneg fast <4 x float> %scaled
  %less = fcmp nnan ult <4 x float> %negated, zeroinitializer
  %least = select ninf <4 x i1> %less, <4 x float> %v, <4 x float> %negated
  %changed = insertelement <4 x float> %least, float %real, i32 %a
  %pair = shufflevector <4 x float> %changed, <4 x float> poison, <2 x i32> <i32 3, i32 poison>
  %lane = extractelement <2 x float> %pair, i64 1
  %frozen = freeze float %lane
  %whole = insertvalue %packed undef, float %frozen, 1, 1, 1, !dbg !16
  %part = extractvalue %packed %whole, 1, 0, 0, !dbg !15
  ret void
}

define internal spir_func i32 @memory(ptr addrspace(1) noalias readonly align 4 dereferenceable(8) %p, <2 x i64> %offsets, i32 range(i32 0, 9) %n) memory(argmem: read) {
entry:
  %slots = alloca i64, i32 %n, align 4294967296
  %lanes = getelementptr nusw nuw i32, ptr addrspace(1) %p, <2 x i64> %offsets
  %gathered = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %lanes, i32 4, <2 x i1> <i1 true, i1 false>, <2 x i32> undef)
  %loaded = load atomic volatile i32, ptr addrspace(1) %p syncscope("singlethread") acquire, align 4, !nontemporal !1
  store atomic i32 %loaded, ptr %slots release, align 8
  %old = atomicrmw uinc_wrap ptr %slots, i32 5 monotonic, align 8
  fence syncscope("device") seq_cst
  call void @llvm.assume(i1 true) [ "align"(ptr %slots, i64 8) ], !dbg !17
  %rounded = call nnan float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %printed = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, i32 %old, double 0.25)
  call void asm sideeffect "nop", "r"(i32 %n)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi nsz float [ 1.0, %entry ], [ %x, %loop ]
  %next = add i32 %i, 1
  switch i32 %next, label %never [ i32 1, label %loop
                                   i32 -1, label %done ], !llvm.loop !3
never:
  unreachable
done:
  ret i32 %i
}

declare spir_func i32 @printf(ptr addrspace(2), ...)
declare void @llvm.assume(i1)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

attributes #0 = { convergent noinline "hlsl.numthreads"="1,2,3" "other"="dropped" }

!opencl.ocl.version = !{!2}
!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!11}

!0 = !{!1, null}
!1 = !{i32 1}
!2 = !{i32 8, i32 4, i32 1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 4}
!10 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !12, emissionKind: LineTablesOnly)
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !DIFile(filename: "kernel.cl", directory: "/source")
!13 = distinct !DISubprogram(name: "arithmetic", file: !12, line: 7, type: !19, spFlags: DISPFlagDefinition, unit: !10)
!14 = !DILexicalBlockFile(scope: !13, file: !18, discriminator: 0)
!15 = !DILocation(line: 8, column: 3, scope: !13)
!16 = !DILocation(line: 70000, column: 9, scope: !14)
!17 = !DILocation(line: 2, column: 1, scope: !13)
!18 = !DIFile(filename: "/include/header.h", directory: "/source")
!19 = !DISubroutineType(types: !{})
