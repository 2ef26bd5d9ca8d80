; The first group is taken whole, even against a stronger member of another.
; returns: 1
; input
$c = comdat any
define i32 @main() { %x = call i32 @f() ret i32 %x }
define linkonce i32 @f() comdat($c) { ret i32 1 }
; input
$c = comdat any
define i32 @f() comdat($c) { ret i32 2 }

; The constructor of a variable runs once, as it goes with its group.
; returns: 1
; lacks: add i32 %x, 10
; input
$g = comdat any
@g = weak global i32 0, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr @g }]
define internal void @init() comdat($g) { %x = load i32, ptr @g %y = add i32 %x, 1 store i32 %y, ptr @g ret void }
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
$g = comdat any
@g = weak global i32 0, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr @g }]
define internal void @init() comdat($g) { %x = load i32, ptr @g %y = add i32 %x, 10 store i32 %y, ptr @g ret void }

; An alias goes with the group of its object.
; returns: 1
; input
$c = comdat any
define i32 @main() { %x = call i32 @f() ret i32 %x }
define i32 @c() comdat { ret i32 1 }
@f = alias i32 (), ptr @c
; input
$c = comdat any
define i32 @c() comdat { ret i32 2 }
@f = alias i32 (), ptr @c

; The largest wins, and `any` gives way to that rule.
; returns: 2
; input
$g = comdat any
@g = weak global i32 1, comdat
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
$g = comdat largest
@g = weak global [2 x i32] [i32 2, i32 0], comdat
; input
$g = comdat largest
@g = weak global i64 3, comdat

; Groups of one size may differ.
; returns: 1
; input
$g = comdat samesize
@g = weak global i32 1, comdat
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
$g = comdat samesize
@g = weak global float 2.0, comdat

; Those of two sizes may not.
; error: m1: the comdat `$g` is `samesize`, but has 8 bytes here and 4 in m0
; input
$g = comdat samesize
@g = weak global i32 1, comdat
; input
$g = comdat samesize
@g = weak global i64 1, comdat

; An exact match may hold addresses.
; unlike LLVM
; has: @g = weak global ptr @h
; input
$g = comdat exactmatch
@g = weak global ptr @h, comdat
@h = external global i8
; input
$g = comdat exactmatch
@g = weak global ptr @h, comdat
@h = global i8 0
; input
$g = comdat exactmatch
@g = weak global ptr @h, comdat
@h = external global i8

; Other data is no match.
; error: m1: `@g` is in an `exactmatch` comdat, but has other data in m0
; input
$g = comdat exactmatch
@g = weak global i32 1, comdat
; input
$g = comdat exactmatch
@g = weak global i32 2, comdat

; Groups that are not deduplicated are all kept, and their names compete as usual.
; returns: 2
; input
$g = comdat nodeduplicate
@g = weak global i32 1, comdat
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
$g = comdat nodeduplicate
@g = dso_local global i32 2, comdat

; Two modules must agree on the rule.
; error: m1: the comdat `$g` is `samesize` here, and `any` in m0
; input
$g = comdat any
@g = weak global i32 1, comdat
; input
$g = comdat samesize
@g = weak global i32 1, comdat

; A rule about data needs a variable.
; error: m0: the comdat `$f` is chosen by its data, so a variable must have its name
; input
$f = comdat largest
define weak i32 @f() comdat { ret i32 1 }
; input
$f = comdat largest
define weak i32 @f() comdat { ret i32 2 }
