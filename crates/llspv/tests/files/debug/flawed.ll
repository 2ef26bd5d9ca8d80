; Debug information that breaks LLVM's rules is left out, but for its lines.
; warning: the debug information is left out, but for its lines: a scope or a type is a part of itself
; check-not: OpExtInstImport
; check: OpLine [..] 2 1
; no-ptx: it only tests the reader
; expect: 1
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) !dbg !3 {
  store i32 1, ptr addrspace(1) %out, !dbg !DILocation(line: 2, column: 1, scope: !3)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug, retainedTypes: !{!4})
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
