; Every spelling of a number up to LLVM 22.
; llvm: 14 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@bool = global [4 x i1] [i1 true, i1 false, i1 1, i1 -1]
@narrow = global [4 x i8] [i8 255, i8 -128, i8 u0x7F, i8 007]
@odd = global [3 x i24] [i24 -1, i24 s0x80, i24 s0x0001]
@long = global [4 x i64] [i64 18446744073709551615, i64 -9223372036854775808, i64 u0xFEDCBA9876543210, i64 10000000000000000000]
@wide = global [5 x i128] [i128 1, i128 -1, i128 -18446744073709551616, i128 170141183460469231731687303715884105727, i128 s0xF0000000000000001]
@wider = global [2 x i200] [i200 -123456789012345678901234567890123456789012345, i200 u0x123456789ABCDEF0123456789abcdef0123456789]
@double = global [8 x double] [double 0.1, double -0.0, double 1.e+308, double 4.9406564584124654E-324, double +2.5, double 0x7FF0000000000001, double 0xFFF8000000000000, double 0x1]
@float = global [8 x float] [float 1.5, float -2.500000e-01, float 0x3FB99999A0000000, float 0x36A0000000000000, float 0x47EFFFFFE0000000, float 0xFFF0000000000000, float 0x7FF4000020000000, float 0x7FF8000000000000]
@half = global [6 x half] [half 0xH3C00, half 0xH7D01, half -65504.0, half 0x3E70000000000000, half 0x7FF8000000000000, half 0.0]
@bfloat = global [2 x bfloat] [bfloat 0xR3F80, bfloat -3.0]
@x86 = global x86_fp80 0xK4000C90FDAA22168C235
@quad = global fp128 0xL0123456789ABCDEF4000921FB54442D1
@pair = global ppc_fp128 0xM400921FB54442D183CA1A62633145C07
@alike = global { i32, i64, float, double, i32 } { i32 1, i64 1, float 1.0, double 1.0, i32 10 }
