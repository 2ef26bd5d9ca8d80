; Debug records do not count as instructions.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; has: @f inst2 at /src/k.cl:4:7
define i32 @f(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  %y = add i32 %x, 1
    #dbg_value(!DIArgList(i32 %x, i32 %y), !4,
               !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !5)
  %z = add i32 %y, 1, !dbg !5
  ret i32 %z
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, producer: "a ) \22 ;", emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 3, type: !DISubroutineType(types: !{null}), flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !2, line: 3)
!5 = !DILocation(line: 4, column: 7, scope: !3)
