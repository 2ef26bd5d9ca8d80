; Every kind of predicate on a NaN, and booleans widened in each way.
; arg: nan
; expect: 0 1 0 1 1 0 -1
; expect: -1.0 1.0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %nan) {
  %oeq = fcmp oeq float %nan, %nan
  %une = fcmp une float %nan, %nan
  %ord = fcmp ord float %nan, 0.0
  %uno = fcmp uno float %nan, 0.0
  %yes = fcmp true float %nan, 0.0
  %no = fcmp false float %nan, 0.0
  %a = zext i1 %oeq to i32
  %b = zext i1 %une to i32
  %c = zext i1 %ord to i32
  %d = zext i1 %uno to i32
  %e = zext i1 %yes to i32
  %f = sext i1 %no to i32
  %g = sext i1 %yes to i32
  %h = sitofp i1 %une to float
  %i = uitofp i1 %une to float
  %1 = insertvalue { [7 x i32], float, float } poison, i32 %a, 0, 0
  %2 = insertvalue { [7 x i32], float, float } %1, i32 %b, 0, 1
  %3 = insertvalue { [7 x i32], float, float } %2, i32 %c, 0, 2
  %4 = insertvalue { [7 x i32], float, float } %3, i32 %d, 0, 3
  %5 = insertvalue { [7 x i32], float, float } %4, i32 %e, 0, 4
  %6 = insertvalue { [7 x i32], float, float } %5, i32 %f, 0, 5
  %7 = insertvalue { [7 x i32], float, float } %6, i32 %g, 0, 6
  %8 = insertvalue { [7 x i32], float, float } %7, float %h, 1
  %9 = insertvalue { [7 x i32], float, float } %8, float %i, 2
  store { [7 x i32], float, float } %9, ptr addrspace(1) %out
  ret void
}
