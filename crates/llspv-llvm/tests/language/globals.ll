; Variables, aliases, aggregates and expressions, much of it used before its definition.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%outer = type { %"in ner", [2 x ptr] }
%"in ner" = type <{ i8, i32 }>

@outer = private constant %outer { %"in ner" <{ i8 1, i32 2 }>, [2 x ptr] [ptr @last, ptr @alias] }, section "data", align 8
@text = internal addrspace(2) constant [7 x i8] c"a\22\\\00\fF;}"
@zeros = weak global { [2 x i8], <2 x float>, ptr } { [2 x i8] c"\00\00", <2 x float> <float 0.0, float 0.0>, ptr null }
@mixed = weak_odr hidden global [3 x i8] [i8 undef, i8 poison, i8 0]
@undefined = linkonce protected global [2 x i8] [i8 undef, i8 undef]
@empty = linkonce_odr global { {}, [0 x i8], <{}> } { {} {}, [0 x i8] zeroinitializer, <{}> <{}> }
@splat = available_externally global <4 x i16> splat (i16 7)
@common = common global i32 0
@list = appending global [1 x ptr] [ptr @f]
@weak = extern_weak global i8
@outside = external thread_local addrspace(1) externally_initialized global %opaque
@0 = global ptr @1
@1 = global ptr getelementptr inbounds (%outer, ptr @outer, i64 0, i32 1, i64 1)
@sum = global i64 add nuw (i64 ptrtoint (ptr @last to i64), i64 4)
@difference = global i32 trunc (i64 sub (i64 ptrtoint (ptr @last to i64), i64 ptrtoint (ptr @sum to i64)) to i32)
@generic = global ptr addrspace(4) addrspacecast (ptr addrspace(2) @text to ptr addrspace(4))
@fixed = global ptr inttoptr (i64 4096 to ptr)
@same = global [2 x ptr] [ptr bitcast (ptr @last to ptr), ptr getelementptr ([2 x i8], ptr @last, i32 0, i64 0)]
@spread = global <2 x ptr> getelementptr (i8, ptr @last, <2 x i64> <i64 1, i64 2>)

@alias = internal alias i8, ptr @inside
@inside = alias i8, getelementptr (i8, ptr @last, i64 1)
@elsewhere = weak alias i8, addrspacecast (ptr @last to ptr addrspace(4))
@function = alias void (), ptr @f

define void @f() { ret void }
declare extern_weak void @g() addrspace(9)
@last = global [2 x i8] c"hi"

%opaque = type opaque

@marked = global i32 0, align 4 #9
attributes #9 = { "hlsl.key"="value" }
