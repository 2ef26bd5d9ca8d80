; In a shader, a function that takes a pointer is inlined, and variables become values.
; flags: --debug-info=full --emit=legalized
; check: #dbg_value(i32 3, ![..], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; check: #dbg_value(i32 4, ![..], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; check: #dbg_value(i32 3, ![..], !DIExpression()
; check: #dbg_value(i32 4, ![..], !DIExpression()
; check-not: #dbg_declare
; check-count: 1 distinct !DILocation(line: 8, column: 3
; check-count: 1 distinct !DILocation(line: 9, column: 3
; expect: 4
target triple = "spirv-unknown-vulkan1.3-compute"

define internal void @put(ptr addrspace(11) %p, i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !6, !DIExpression(), !DILocation(line: 2, scope: !4))
  store i32 %x, ptr addrspace(11) %p, !dbg !DILocation(line: 3, scope: !4)
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  %pair = alloca [2 x i32]
    #dbg_declare(ptr %pair, !7, !DIExpression(), !DILocation(line: 7, scope: !3))
  store i32 3, ptr %pair
  %second = getelementptr i32, ptr %pair, i32 1
  store i32 4, ptr %second
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  %a = load i32, ptr %pair
  call void @put(ptr addrspace(11) %p, i32 %a), !dbg !DILocation(line: 8, column: 3, scope: !3)
  %b = load i32, ptr %second
  call void @put(ptr addrspace(11) %p, i32 %b), !dbg !DILocation(line: 9, column: 3, scope: !3)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "s.hlsl", directory: "/src", source: "1\0A2\0A3\0A4\0A5\0A6\0A7\0A  8\0A  9\0A")
!3 = distinct !DISubprogram(name: "main", file: !2, line: 6, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "put", file: !2, line: 2, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", arg: 2, scope: !4, file: !2, line: 2, type: !5)
!7 = !DILocalVariable(name: "pair", scope: !3, file: !2, line: 7, type: !8)
!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 64, elements: !{!DISubrange(count: 2)})
!9 = !DISubroutineType(types: !{null})
