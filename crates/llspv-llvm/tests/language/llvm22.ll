; What came after LLVM 19.
; llvm: 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@nothing = global [0 x i8] []

define i1 @f(i32 %a, double %d, ptr %p) /* a "comment" with a } */ {
  %1 = fptrunc nnan contract double %d to float
  %2 = fpext fast float %1 to double
  %3 = ptrtoaddr ptr %p to i64
  %4 = atomicrmw usub_cond ptr %p, i32 1 monotonic
  %5 = atomicrmw usub_sat ptr %p, i32 1 monotonic
  %6 = atomicrmw fmaximum ptr %p, float 1.0 monotonic
  %7 = atomicrmw fminimum ptr %p, float 1.0 monotonic
  /* over
     two lines */
  %8 = icmp samesign ult i32 %a, /**/ 4
  ret i1 %8
}

declare void @captures(ptr captures(none))
