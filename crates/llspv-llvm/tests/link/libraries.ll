; Only what is needed is taken, through code and data, and it becomes internal.
; returns: 7
; has: define internal i32 @f
; has: @table = internal constant
; lacks: unused
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
declare i32 @unused()
; library
@table = constant [1 x ptr] [ptr @g]
@unused_data = global i32 0
define i32 @f() { %p = load ptr, ptr @table %x = call i32 %p() ret i32 %x }
define linkonce_odr i32 @g() { ret i32 7 }
define i32 @unused() { ret i32 8 }
@llvm.used = appending global [1 x ptr] [ptr @unused]
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @unused, i32 31}

; Libraries may need each other in any order, and the input too.
; returns: 4
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
define i32 @last() { ret i32 4 }
; library
define i32 @g() { %x = call i32 @h() ret i32 %x }
declare i32 @h()
; library
define i32 @f() { %x = call i32 @g() ret i32 %x }
declare i32 @g()
define i32 @h() { %x = call i32 @last() ret i32 %x }
declare i32 @last()

; The first library that defines a name supplies it, however weakly.
; returns: 1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; library
define weak i32 @f() { ret i32 1 }
; library
define i32 @f() { ret i32 2 }

; A library replaces nothing of the input, whose definition its own code then uses.
; returns: 1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
define weak i32 @g() { ret i32 1 }
; library
define i32 @f() { %x = call i32 @g() ret i32 %x }
define i32 @g() { ret i32 2 }

; A library's code uses its own definition of a name that nothing has needed before.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; library
define i32 @g() { ret i32 1 }
; library
define i32 @f() { %x = call i32 @g() ret i32 %x }
define i32 @g() { ret i32 2 }

; A local definition is not offered.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
; library
define internal i32 @f() { ret i32 1 }
; library
define i32 @f() { ret i32 2 }

; A weak reference is satisfied.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare extern_weak i32 @f()
; library
define i32 @f() { ret i32 2 }

; A real definition is preferred to one that is only available, which is the last resort.
; unlike LLVM
; returns: 3
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define available_externally i32 @f() { ret i32 1 }
; library
define i32 @f() { %x = call i32 @g() ret i32 %x }
declare i32 @g()
; library
define available_externally i32 @g() { %x = call i32 @h() ret i32 %x }
declare i32 @h()
; library
define i32 @h() { ret i32 3 }

; What no library has stays a declaration, even when a last resort needs it again.
; has: declare extern_weak i32 @g()
; unlike LLVM
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
declare extern_weak i32 @g()
@p = global ptr @g
; library
define available_externally i32 @f() { %x = call i32 @g() ret i32 %x }
declare i32 @g()

; An input may wrap a library's function, which an alias still names.
; returns: 2
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
define i32 @f() { %x = call i32 @real() ret i32 %x }
declare i32 @real()
; library
define i32 @f() { ret i32 2 }
@real = alias i32 (), ptr @f

; The constructors of a library run only if it supplies something.
; returns: 1
; unlike LLVM
; input
@g = external global i32
define i32 @main() { %x = load i32, ptr @g ret i32 %x }
; library
@g = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]
define internal void @init() { %x = load i32, ptr @g %y = add i32 %x, 1 store i32 %y, ptr @g ret void }
; library
@g = external global i32
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]
define internal void @init() { %x = load i32, ptr @g %y = add i32 %x, 10 store i32 %y, ptr @g ret void }

; One library supplies a whole comdat.
; returns: 1
; input
define i32 @main() { %x = call i32 @f() ret i32 %x }
declare i32 @f()
declare i32 @a()
@p = global ptr @a
; library
$a = comdat any
define linkonce i32 @a() comdat { ret i32 0 }
define linkonce i32 @b() comdat($a) { ret i32 1 }
; library
$a = comdat any
define linkonce i32 @a() comdat { ret i32 0 }
define linkonce i32 @b() comdat($a) { ret i32 2 }
define i32 @f() { %x = call i32 @b() ret i32 %x }

; An intrinsic is declared once.
; returns: 9
; lacks: smax.i32.
; input
declare i32 @f()
define i32 @main() { %x = call i32 @f() %y = call i32 @llvm.smax.i32(i32 %x, i32 3) ret i32 %y }
; library
define i32 @f() { %y = call i32 @llvm.smax.i32(i32 9, i32 3) ret i32 %y }

; A library's definitions keep their order, in whichever they are needed. Its constants are found
; from an initializer, from an instruction, and from a constant expression in a body.
; returns: 15
; lacks: 99
; input
define i32 @main() { %x = call i32 @last() ret i32 %x }
declare i32 @last()
; library
@unused = constant { [2 x i32], [2 x i32], <2 x i32> } { [2 x i32] [i32 99, i32 99], [2 x i32] [i32 3, i32 4], <2 x i32> <i32 1, i32 0> }
@table = constant { [2 x i32], ptr } { [2 x i32] [i32 3, i32 4], ptr @first }
define i32 @first() { %x = extractvalue [2 x i32] [i32 3, i32 4], 1 ret i32 %x }
define i32 @never() { ret i32 99 }
define i32 @middle() { %v = shufflevector <2 x i32> <i32 6, i32 7>, <2 x i32> poison, <2 x i32> <i32 1, i32 0> %x = extractelement <2 x i32> %v, i32 0 ret i32 %x }
define i32 @last() {
  %f = extractvalue { i32, ptr } { i32 0, ptr @middle }, 1
  %x = call i32 %f()
  %g = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
  %y = call i32 %g()
  %z = load i32, ptr getelementptr (i8, ptr @table, i64 4)
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  ret i32 %sum
}
