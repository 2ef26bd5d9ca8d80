; Structs that correspond get one name.
; returns: 6
; lacks: %pair.1
; input
%in = type { i32 }
%pair = type { %in, i32 }
declare %pair @f()
define i32 @main() { %p = call %pair @f() %x = extractvalue %pair %p, 1 ret i32 %x }
; library
%in.0 = type { i32 }
%pair.1 = type { %in.0, i32 }
define %pair.1 @f() { ret %pair.1 { %in.0 { i32 5 }, i32 6 } }

; Different structs of one name stay different.
; returns: 12
; input
%s = type { i32 }
declare i32 @f()
@a = global %s { i32 1 }
define i32 @main() { %x = call i32 @f() ret i32 %x }
; input
%s = type { [3 x i32], i8 }
define i32 @f() { ret i32 ptrtoint (ptr getelementptr (%s, ptr null, i32 0, i32 1) to i32) }

; A call goes through an adapter where only pointers differ.
; has: addrspacecast ptr addrspace(1) %0 to ptr
; has: to ptr addrspace(4)
; input
declare ptr addrspace(4) @f(ptr addrspace(1), i32)
define void @k(ptr addrspace(1) %p) { call ptr addrspace(4) @f(ptr addrspace(1) %p, i32 1) ret void }
; library
define ptr @f(ptr %p, i32 %x) { ret ptr %p }

; Any other difference is refused.
; unlike LLVM
; error: m0: `@f` is called as `i32 ()`, but is `float ()` in m1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; library
define float @f() { ret float 1.0 }

; Unless the function is not called.
; has: @p = global ptr @f
; input
@p = global ptr @f
declare i32 @f()
; library
define float @f() { ret float 1.0 }

; The triple and the layout come from the first module that has one.
; has: target triple = "spir64"
; has: target datalayout = "e-i64:64"
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; input
target triple = "spir64"
define i32 @f() { ret i32 1 }
; input
target datalayout = "e-i64:64"
target triple = "spirv64v1.4-intel-unknown"

; Another kind of device gets a warning, if its library is used.
; warning: m2: the module is for `nvptx64`, but m0 is for `spir64`
; input
target triple = "spir64"
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; library
target triple = "amdgcn"
define i32 @g() { ret i32 1 }
; library
target triple = "nvptx64"
define i32 @f() { ret i32 1 }

; Another size of pointer is refused.
; unlike LLVM
; error: m1: the module is for `spir`, but m0 is for `spir64`, whose pointers have another size
; input
target triple = "spir64"
; input
target triple = "spir"

; Another layout is accepted where it changes nothing, and an implied alignment is kept.
; has: @g = internal global i64 0, align 16
; input
target datalayout = "e-i64:64"
@p = global ptr @g
@g = external global i8
; library
target datalayout = "e-i64:64:128-i16:64"
@g = global i64 0
@unused = global { i8, i16 } zeroinitializer

; It is refused where a size changes.
; unlike LLVM
; error: m1: in the linked module's data layout, `{ i32, i64 }` would have 16 bytes and not 12
; input
target datalayout = "e-i64:64"
; input
target datalayout = "e-i64:32"
@g = global { i32, i64 } zeroinitializer

; Or an offset.
; unlike LLVM
; error: m1: in the linked module's data layout, `{ i32, i64, i32, <4 x i32> }` would have its fields at other offsets
; input
target datalayout = "e-i64:64-v128:256"
; input
target datalayout = "e-i64:32-v128:256"
@g = global { i32, i64, i32, <4 x i32> } zeroinitializer

; Or the meaning of address space 0.
; unlike LLVM
; error: m1: the data layout has another address space for `alloca` than that of m0
; input
target datalayout = "e"
; input
target datalayout = "e-A4"
