; Private memory states an alignment only where it is not the size of a number, a vector or a pointer.
; check-not: OpDecorate %natural Alignment
; check-not: OpDecorate %triple Alignment
; check: OpDecorate %wide Alignment 64
; check: OpDecorate %loose Alignment 4
; check: OpDecorate %array Alignment 8
; check-count: 2 Aligned 64
; check-count: 2 Aligned 2
; check-count: 1 Volatile|Aligned 4
; check: OpStore %out %result Aligned 16
; arg: 3
; expect: 3 3 3 3
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %natural = alloca i32, align 4
  %triple = alloca <3 x i32>, align 16
  %wide = alloca i32, align 64
  %loose = alloca <4 x i32>, align 4
  %array = alloca [2 x i32], align 8
  store volatile i32 %n, ptr %natural, align 4
  %a = load i32, ptr %natural, align 4
  store i32 %a, ptr %wide, align 64
  %b = load i32, ptr %wide, align 64
  store i32 %b, ptr %array, align 4
  %c = load i32, ptr %array, align 4
  %first = insertelement <3 x i32> zeroinitializer, i32 %c, i32 0
  store <3 x i32> %first, ptr %triple, align 16
  %d = load <3 x i32>, ptr %triple, align 16
  %all = shufflevector <3 x i32> %d, <3 x i32> poison, <4 x i32> zeroinitializer
  store <4 x i32> %all, ptr %loose, align 2
  %result = load <4 x i32>, ptr %loose, align 2
  store <4 x i32> %result, ptr addrspace(1) %out, align 16
  ret void
}
