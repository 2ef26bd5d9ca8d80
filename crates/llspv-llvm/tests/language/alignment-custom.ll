; The alignments that LLVM supplies where the text has none, under a custom data layout.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-p:32:32:64-p3:16:16-i32:32:64-i64:64-f32:32:128-v96:32:256-a:0:16-A5-P2-G1"

define void @f(ptr %p) {
  %a1 = alloca i1, addrspace("A")
  %l1 = load i1, ptr %p
  %a2 = alloca i8, addrspace("A")
  %l2 = load i8, ptr %p
  %a3 = alloca i24, addrspace("A")
  %l3 = load i24, ptr %p
  %a4 = alloca i64, addrspace("A")
  %l4 = load i64, ptr %p
  %a5 = alloca i128, addrspace("A")
  %l5 = load i128, ptr %p
  %a6 = alloca half, addrspace("A")
  %l6 = load half, ptr %p
  %a7 = alloca float, addrspace("A")
  %l7 = load float, ptr %p
  %a8 = alloca double, addrspace("A")
  %l8 = load double, ptr %p
  %a9 = alloca ptr, addrspace("A")
  %l9 = load ptr, ptr %p
  %a10 = alloca ptr addrspace(3), addrspace("A")
  %l10 = load ptr addrspace(3), ptr %p
  %a11 = alloca <3 x float>, addrspace("A")
  %l11 = load <3 x float>, ptr %p
  %a12 = alloca <5 x i8>, addrspace("A")
  %l12 = load <5 x i8>, ptr %p
  %a13 = alloca [2 x i64], addrspace("A")
  %l13 = load [2 x i64], ptr %p
  %a14 = alloca { i8 }, addrspace("A")
  %l14 = load { i8 }, ptr %p
  %a15 = alloca <{ i8, i64 }>, addrspace("A")
  %l15 = load <{ i8, i64 }>, ptr %p
  %a16 = alloca [1 x { i8, <4 x i32> }], addrspace("A")
  %l16 = load [1 x { i8, <4 x i32> }], ptr %p
  ret void
}

@global = addrspace("G") global ptr addrspace("P") @f
