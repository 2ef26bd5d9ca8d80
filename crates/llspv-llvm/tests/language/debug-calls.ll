; The lines of debug information, in a module that has its variables as calls.
; llvm: 14 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; has: @f at /src/k.cl:3:0
; has: @f inst1 at /src/k.cl:4:7
; has: @f inst2 at /include/h.h:20:0
; has: @f inst3 at /src/k.cl:6:2
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @f(i32 %x) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value)), !dbg !5
  %y = add i32 %x, 1, !dbg !5
  %z = add i32 %y, 1, !dbg !6
  ret i32 %z, !dbg !DILocation(scope: !3, column: 2, line: 6)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, producer: "a ) \22 ;", emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 3, type: !DISubroutineType(types: !{null}), flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !2, line: 3)
!5 = !DILocation(line: 4, column: 7, scope: !3)
!6 = !DILocation(line: 20, scope: !7)
!7 = !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "/include/h.h", directory: "/src"), discriminator: 0)
