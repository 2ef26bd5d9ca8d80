; A line of which only a phi is left gets an instruction to stop at.
; check: %x = OpPhi
; check: OpLine [..] 4 2
; check: OpCopyObject %uint %x
; check-count: 1 OpCopyObject
; arg: 1
; expect: 5 7
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) !dbg !3 {
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %other, label %join
other:
  br label %join
join:
  %x = phi i32 [ 5, %entry ], [ 6, %other ], !dbg !DILocation(line: 4, column: 2, scope: !3)
  %y = phi i32 [ 7, %entry ], [ 8, %other ], !dbg !4
  store i32 %x, ptr addrspace(1) %out, !dbg !4
  %at = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %y, ptr addrspace(1) %at
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 5, column: 2, scope: !3)
