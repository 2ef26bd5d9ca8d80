; The alignments that LLVM supplies where the text has none, under a default data layout.
; llvm: 19 22
source_filename = "test"

define void @f(ptr %p) {
  %a1 = alloca i1
  %l1 = load i1, ptr %p
  %a2 = alloca i8
  %l2 = load i8, ptr %p
  %a3 = alloca i24
  %l3 = load i24, ptr %p
  %a4 = alloca i64
  %l4 = load i64, ptr %p
  %a5 = alloca i128
  %l5 = load i128, ptr %p
  %a6 = alloca half
  %l6 = load half, ptr %p
  %a7 = alloca float
  %l7 = load float, ptr %p
  %a8 = alloca double
  %l8 = load double, ptr %p
  %a9 = alloca ptr
  %l9 = load ptr, ptr %p
  %a10 = alloca ptr addrspace(3)
  %l10 = load ptr addrspace(3), ptr %p
  %a11 = alloca <3 x float>
  %l11 = load <3 x float>, ptr %p
  %a12 = alloca <5 x i8>
  %l12 = load <5 x i8>, ptr %p
  %a13 = alloca [2 x i64]
  %l13 = load [2 x i64], ptr %p
  %a14 = alloca { i8 }
  %l14 = load { i8 }, ptr %p
  %a15 = alloca <{ i8, i64 }>
  %l15 = load <{ i8, i64 }>, ptr %p
  %a16 = alloca [1 x { i8, <4 x i32> }]
  %l16 = load [1 x { i8, <4 x i32> }], ptr %p
  ret void
}
