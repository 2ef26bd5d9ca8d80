; The spellings of LLVM 23, and attributes that no release has yet.
; llvm: none
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@bits = global { half, bfloat, float, double } { half f0x3c01, bfloat f0x3F81, float f0x3DCCCCCD, double f0x400921FB54442D18 }
@rounded = global { half, bfloat, float, float } { half 1.000000e-01, bfloat 1.000000e-01, float 1.000000e-01, float 1.401300e-45 }
@special = global [6 x float] [float +inf, float -inf, float +qnan, float -qnan, float +nan(0xAE98), float -snan(0x1)]
@c99 = global [5 x float] [float 0x1.8p1, float -0x0.1p-4, float 0x1.000001p0, float 0x1.000003p0, float 0x1.00000100000000000000000000000000001p0]
@x86 = global [3 x x86_fp80] [x86_fp80 -1.500000e+00, x86_fp80 +inf, x86_fp80 f0x4000C90FDAA22168C235]
@quad = global [2 x fp128] [fp128 1.000000e+01, fp128 +nan(0xDEADBEEF)]
@bytes = global <2 x b16> <b16 1, b16 -1>
@nulls = global <2 x ptr> splat (ptr null)

define novel(1, "x") float @f(i32 unheard_of zeroext %i, ptr mystery([2 x i8]) %p) #0 {
  %a = sitofp i32 %i to float
  %b = call novel float @f(i32 unheard_of 1, ptr mystery(i8) null) brand_new
  %c = atomicrmw fmax ptr %p, float %a monotonic, align 4, !unknown !{}
  ret float %b
}

attributes #0 = { denormal_fpenv(float: preservesign|ieee) noinline future=3 memory(read, newmem: none) }
