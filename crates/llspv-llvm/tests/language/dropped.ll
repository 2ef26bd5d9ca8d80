; Hints and linker details, which are read and left out.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

module asm ""
$group = comdat any
$"f" = comdat nodeduplicate

@a = dso_local dllexport local_unnamed_addr global i32 0, comdat($group), partition "p", code_model "small", no_sanitize_address, align 4, !type !0 #0
@d = dso_preemptable unnamed_addr alias i32, ptr @a, partition "p"

declare i32 @personality(...)

define dso_local noundef range(i32 0, 9) i32 @f(ptr nonnull dereferenceable_or_null(4) initializes((0, 4), (8, 12)) %p, float nofpclass(nan inf) "key"="value" %x) unnamed_addr #0 section "text" comdat align 16 gc "shadow-stack" personality ptr @personality !prof !1 {
  %whole = insertvalue { i8, { i32, i32 } } poison, i32 1, 1, 0, !unknown !0
  %v = load i32, ptr %p, align 4, !range !{i32 0, i32 9}, !nontemporal !{i32 1}, !noundef !{}
  %w = tail call i32 @f(ptr noundef %p, float noundef %x) nounwind
  %y = notail call i32 @f(ptr %p, float inreg %x)
    cold
  fence syncscope("agent") release
  fence syncscope("unheard of") release
  ret i32 %v
  uselistorder float %x, { 1, 0 }
}

@b = thread_local(initialexec) unnamed_addr constant ptr dso_local_equivalent @f
@c = global ptr no_cfi @f

attributes #0 = { nounwind alignstack=8 uwtable(sync) vscale_range(1,2) memory(argmem: read, inaccessiblemem: none) "frame-pointer"="all" }
!0 = !{i64 0, !"id"}
!1 = !{!"function_entry_count", i64 1}
!other = !{!0}
