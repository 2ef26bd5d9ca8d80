; Exception handling loses its edges, and its pads make no instructions.
; llvm: 16 19 22
; has: @itanium inst2 at /a.cpp:3:5
; has: @itanium inst3 at /a.cpp:3:5
; has: @itanium inst10 at /a.cpp:7:1
source_filename = "test"
target datalayout = "e"

declare i32 @personality(...)
declare cc 99 i32 @may_throw(i32, ...)
declare void @use(i32)

define i32 @itanium(i32 %x) personality ptr @personality !dbg !2 {
entry:
  %first = invoke cc 99 signext i32 (i32, ...) @may_throw(i32 %x, i32 %x) cold [ "tag"(i32 %x) ]
      to label %loop unwind label %pad, !dbg !3
loop:
  %n = phi i32 [ %first, %entry ], [ %x, %loop ]
  invoke void @use(i32 %n) to label %loop unwind label %pad, !llvm.loop !6, !nontemporal !{i32 1}
early:
  %selector = extractvalue { ptr, i32 } %caught, 1
  resume { ptr, i32 } %caught
pad:
  %seen = phi i32 [ 1, %entry ], [ %n, %loop ]
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @use], !dbg !4
  %sum = add i32 %seen, 1, !dbg !5
  br label %early
}

define i32 @numbered() personality ptr @personality {
  %1 = invoke cc 99 i32 (i32, ...) @may_throw(i32 0) to label %2 unwind label %4
2:
  %3 = phi i32 [ %1, %0 ], [ %6, %4 ]
  ret i32 %3
4:
  %5 = landingpad i32 cleanup
  %6 = add i32 %5, 1
  br label %2
}

define i32 @windows(i32 %x) personality ptr @personality {
entry:
  invoke void @use(i32 %x) to label %done unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  call void @use(i32 1) [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %seen = phi i32 [ 2, %clean ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  %next = add i32 %seen, 1
  catchret from %catch to label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %handler ]
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!7}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "/a.cpp", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 2, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!3 = !DILocation(line: 3, column: 5, scope: !2)
!4 = !DILocation(line: 6, column: 1, scope: !2)
!5 = !DILocation(line: 7, column: 1, scope: !2)
!6 = distinct !{!6}
!7 = !{i32 2, !"Debug Info Version", i32 3}
