; Constant expressions that later releases gave up.
; llvm: 14
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@g = global i32 0
@and = global i64 and (i64 ptrtoint (i32* @g to i64), i64 4080)
@shift = global i64 lshr exact (i64 shl nuw (i64 ptrtoint (i32* @g to i64), i64 3), i64 1)
@divide = global i64 sdiv (i64 mul nsw (i64 ptrtoint (i32* @g to i64), i64 3), i64 7)
@extend = global i128 sext (i64 ptrtoint (i32* @g to i64) to i128)
@float = global float fneg (float fmul (float uitofp (i64 ptrtoint (i32* @g to i64) to float), float 2.0))
@choice = global i8 select (i1 icmp ult (i64 ptrtoint (i32* @g to i64), i64 9), i8 1, i8 2)
@compare = global i1 fcmp olt (double bitcast (i64 ptrtoint (i32* @g to i64) to double), double 1.0)
@lane = global i8 extractelement (<2 x i8> <i8 1, i8 2>, i32 ptrtoint (i32* @g to i32))
@vector = global <2 x i8> insertelement (<2 x i8> <i8 1, i8 2>, i8 3, i32 ptrtoint (i32* @g to i32))
@member = global i8 extractvalue ({ i1, [2 x i8] } { i1 true, [2 x i8] c"ab" }, 1, 1)
