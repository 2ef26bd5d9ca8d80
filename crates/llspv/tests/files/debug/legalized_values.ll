; A value that is widened or split keeps its variable, and one that is removed leaves it unknown.
; flags: --emit=legalized
; check: #dbg_value(i32 %narrow, ![..], !DIExpression(DW_OP_LLVM_fragment, 0, 24)
; check: #dbg_value(i64 %4, ![..], !DIExpression(DW_OP_LLVM_fragment, 64, 64)
; check: #dbg_value(i64 %2, ![..], !DIExpression(DW_OP_LLVM_fragment, 0, 64)
; check: #dbg_value(i32 poison,
; arg: 5
; expect: 6 10
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) !dbg !3 {
  %short = trunc i32 %x to i24
  %narrow = add i24 %short, 1
    #dbg_value(i24 %narrow, !4, !DIExpression(), !7)
  %long = zext i32 %x to i128
  %wide = add i128 %long, %long
    #dbg_value(i128 %wide, !5, !DIExpression(), !7)
  %unused = mul i24 %short, 3
    #dbg_value(i24 %unused, !4, !DIExpression(), !7)
  %first = zext i24 %narrow to i32
  store i32 %first, ptr addrspace(1) %out
  %next = getelementptr i128, ptr addrspace(1) %out, i64 1
  store i128 %wide, ptr addrspace(1) %next
  %second = trunc i128 %wide to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %at
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "narrow", scope: !3, file: !2, line: 2, type: !DIBasicType(name: "uint", size: 32, encoding: DW_ATE_unsigned))
!5 = !DILocalVariable(name: "wide", scope: !3, file: !2, line: 3, type: !DIBasicType(name: "u128", size: 128, encoding: DW_ATE_unsigned))
!7 = !DILocation(line: 2, column: 1, scope: !3)
