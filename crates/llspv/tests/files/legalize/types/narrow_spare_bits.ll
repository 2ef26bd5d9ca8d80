; A sum wraps at 13 bits, and nothing that uses it may see the carry.
; expect: i64 0x59d 0x1f38 4 0x1ffd 0x2a0 0xe0 0x1fe0 0 1 1 0x1c15 0x7c15 0x45e0a800 0xc47ac000 0x32
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i13 -3
@b = internal addrspace(1) global i13 -1000
@c = internal addrspace(1) global i13 8190
@seven = internal addrspace(1) global i13 7

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i13, ptr addrspace(1) @a
  %b = load volatile i13, ptr addrspace(1) @b
  %c = load volatile i13, ptr addrspace(1) @c
  %seven = load volatile i13, ptr addrspace(1) @seven
  %sum = add i13 %a, %b
  %five = add i13 %c, %seven
  %udiv = udiv i13 %sum, %five
  %udiv.bytes = zext i13 %udiv to i16
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i16 %udiv.bytes, ptr addrspace(1) %out0, align 8
  %sdiv = sdiv i13 %sum, %five
  %sdiv.bytes = zext i13 %sdiv to i16
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i16 %sdiv.bytes, ptr addrspace(1) %out1, align 8
  %urem = urem i13 %sum, %five
  %urem.bytes = zext i13 %urem to i16
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i16 %urem.bytes, ptr addrspace(1) %out2, align 8
  %srem = srem i13 %sum, %five
  %srem.bytes = zext i13 %srem to i16
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store i16 %srem.bytes, ptr addrspace(1) %out3, align 8
  %shl = shl i13 %sum, %five
  %shl.bytes = zext i13 %shl to i16
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i16 %shl.bytes, ptr addrspace(1) %out4, align 8
  %lshr = lshr i13 %sum, %five
  %lshr.bytes = zext i13 %lshr to i16
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store i16 %lshr.bytes, ptr addrspace(1) %out5, align 8
  %ashr = ashr i13 %sum, %five
  %ashr.bytes = zext i13 %ashr to i16
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i16 %ashr.bytes, ptr addrspace(1) %out6, align 8
  %ult = icmp ult i13 %sum, %five
  %ult.bytes = zext i1 %ult to i8
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 56
  store i8 %ult.bytes, ptr addrspace(1) %out7, align 8
  %slt = icmp slt i13 %sum, %five
  %slt.bytes = zext i1 %slt to i8
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i8 %slt.bytes, ptr addrspace(1) %out8, align 8
  %eq = icmp eq i13 %five, 5
  %eq.bytes = zext i1 %eq to i8
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 72
  store i8 %eq.bytes, ptr addrspace(1) %out9, align 8
  %zext = zext i13 %sum to i64
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i64 %zext, ptr addrspace(1) %out10, align 8
  %sext = sext i13 %sum to i15
  %sext.bytes = zext i15 %sext to i16
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 88
  store i16 %sext.bytes, ptr addrspace(1) %out11, align 8
  %u = uitofp i13 %sum to float
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store float %u, ptr addrspace(1) %out12, align 8
  %s = sitofp i13 %sum to float
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 104
  store float %s, ptr addrspace(1) %out13, align 8
  %lane = extractelement <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 50, i32 6, i32 7>, i13 %five
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store i32 %lane, ptr addrspace(1) %out14, align 8
  ret void
}
