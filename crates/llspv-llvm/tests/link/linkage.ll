; A strong definition replaces a weak one, also for the weak one's own module.
; returns: 2
; lacks: ret i32 1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define weak i32 @f() { ret i32 1 }
; input
define i32 @f() { ret i32 2 }
; input
define weak i32 @f() { ret i32 3 }

; A weak definition replaces `linkonce`, and the first of two weak ones stays.
; returns: 2
; has: define weak i32 @f
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define linkonce i32 @f() { ret i32 1 }
; input
define weak i32 @f() { ret i32 2 }
; input
define weak_odr i32 @f() { ret i32 3 }
; input
define linkonce i32 @f() { ret i32 4 }

; Any definition replaces one that is only available.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define available_externally i32 @f() { ret i32 1 }
; input
define linkonce_odr i32 @f() { ret i32 2 }

; Two strong definitions conflict.
; error: m2: `@f` is defined twice: here and in m1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; input
define i32 @f() { ret i32 1 }
; input
define i32 @f() { ret i32 2 }

; So do a variable and a function.
; error: m1: `@f` is defined twice: here and in m0
; input
define i32 @f() { ret i32 1 }
; input
@f = global i32 0

; The largest common variable wins, with the greatest alignment, and replaces a weak one.
; returns: 0
; has: @g = common global [4 x i32] zeroinitializer, align 32
; input
@g = weak global i32 7
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
@g = common global i32 0, align 32
; input
@g = common global [4 x i32] zeroinitializer, align 4
; input
@g = common global i64 0, align 8

; A strong variable replaces a common one.
; returns: 5
; input
@g = common global i64 0
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; input
@g = global i32 5

; A weak reference stays weak only if all are, and is `constant` only if all are.
; has: @a = extern_weak constant i32
; has: @b = external global i32
; input
@a = extern_weak constant i32
@b = extern_weak constant i32
@p = global [2 x ptr] [ptr @a, ptr @b]
; input
@a = extern_weak constant i32
@b = external global i32
@q = global [2 x ptr] [ptr @a, ptr @b]

; The narrowest visibility wins.
; has: define hidden i32 @f
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare protected i32 @f()
; input
declare hidden i32 @f()
@p = global ptr @f
; input
define i32 @f() { ret i32 1 }

; Local names give way, and each module keeps its own.
; returns: 7
; has: define i32 @f() {
; has: define internal i32 @f.1
; has: define private i32 @f.2
; input
define internal i32 @f() { ret i32 1 }
declare i32 @g()
declare i32 @h()
define i32 @main() {
  %a = call i32 @f() %b = call i32 @g() %c = call i32 @h()
  %d = add i32 %a, %b %e = add i32 %d, %c ret i32 %e
}
; input
define private i32 @f() { ret i32 2 }
define i32 @g() { %x = call i32 @f() ret i32 %x }
; input
define i32 @f() { ret i32 4 }
@h = alias i32 (), ptr @f

; Unnamed values stay apart.
; returns: 3
; input
@0 = private global i32 1
declare i32 @f()
define i32 @main() { %a = load i32, ptr @0 %b = call i32 @f() %c = add i32 %a, %b ret i32 %c }
; input
@0 = private global i32 2
define i32 @f() { %x = load i32, ptr @0 ret i32 %x }

; A weak alias is replaced like any definition.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define internal i32 @default() { ret i32 1 }
@f = weak alias i32 (), ptr @default
; input
define i32 @f() { ret i32 2 }

; An alias keeps its own module's definition when an earlier module has the name.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
define i32 @g() { ret i32 1 }
; input
define weak i32 @g() { ret i32 2 }
@f = alias i32 (), ptr @g

; A variable may be declared with another type, and in another address space.
; has: ptr addrspace(4) addrspacecast (ptr addrspace(1) @g to ptr addrspace(4))
; input
@g = external addrspace(4) global [0 x i8]
@p = global ptr addrspace(4) @g
; input
@g = addrspace(1) global i32 5

; Appending arrays are joined in order.
; has: @g = appending global [4 x i32] [i32 1, i32 0, i32 0, i32 4]
; input
@g = appending global [1 x i32] [i32 1]
; input
@g = appending global [2 x i32] zeroinitializer
; input
@g = appending global [1 x i32] [i32 4]

; Their elements must have one type.
; error: m1: the elements of `@g` have another type in m0
; input
@g = appending global [1 x i32] [i32 1]
; input
@g = appending global [1 x i8] [i8 1]

; And both must be appending.
; error: m1: `@g` is `appending` here, but not in m0
; input
@g = global [1 x i32] [i32 1]
; input
@g = appending global [1 x i32] [i32 1]

; Named metadata is joined, without repeats and without what is said of a replaced definition.
; has: !opencl.ocl.version = !{!0, !1}
; has: !spirv.ExecutionMode = !{!2}
; has: !{ptr @f, i32 32}
; input
define weak i32 @f() { ret i32 1 }
!opencl.ocl.version = !{!0}
!spirv.ExecutionMode = !{!1}
!0 = !{i32 1, i32 2}
!1 = !{ptr @f, i32 31}
; input
define i32 @f() { ret i32 2 }
!opencl.ocl.version = !{!0, !1}
!spirv.ExecutionMode = !{!2}
!0 = !{i32 1, i32 2}
!1 = !{i32 2, i32 0}
!2 = !{ptr @f, i32 32}
