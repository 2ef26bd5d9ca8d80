; Arithmetic on `i128`, with carries between limbs.
; expect: i64 0x123456789abcdef 0xedcba98765432111 0x123456789abcdf1 0xedcba9876543210d
;   0xfedcba9876543210 0x147ae147ae147ad0 0x76e5d4c3b2a19087 0 0xf6e5d4c3b2a19088 0xffffffffffffffff
;   0x78091a2b3c4d5e77 1 0xf8091a2b3c4d5e78 0xfffffffffffffffe 0 0x91a2b3c4d5e6f80
;   0x1db97530eca86421 0 0xfdb97530eca86421 0xffffffffffffffff 0x147ae147ae147ad0 0 0x3e 0 0 0 1 0
;   0xfedcba9876543210 0x147ae147ae147ad0 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i128 -24197857203266734881846307747534221840
@b = internal addrspace(1) global i128 36893488147419103231
@n = internal addrspace(1) global i128 67
@small = internal addrspace(1) global i128 1000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i128, ptr addrspace(1) @a
  %b = load volatile i128, ptr addrspace(1) @b
  %n = load volatile i128, ptr addrspace(1) @n
  %small = load volatile i128, ptr addrspace(1) @small
  %add = add i128 %a, %b
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i128 %add, ptr addrspace(1) %out0, align 8
  %sub = sub i128 %a, %b
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i128 %sub, ptr addrspace(1) %out1, align 8
  %mul = mul i128 %a, %b
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i128 %mul, ptr addrspace(1) %out2, align 8
  %udiv = udiv i128 %a, %b
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i128 %udiv, ptr addrspace(1) %out3, align 8
  %sdiv = sdiv i128 %a, %b
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i128 %sdiv, ptr addrspace(1) %out4, align 8
  %urem = urem i128 %a, %b
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i128 %urem, ptr addrspace(1) %out5, align 8
  %srem = srem i128 %a, %b
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store i128 %srem, ptr addrspace(1) %out6, align 8
  %shl = shl i128 %a, %n
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store i128 %shl, ptr addrspace(1) %out7, align 8
  %lshr = lshr i128 %a, %n
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 128
  store i128 %lshr, ptr addrspace(1) %out8, align 8
  %ashr = ashr i128 %a, %n
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 144
  store i128 %ashr, ptr addrspace(1) %out9, align 8
  %fixed = ashr i128 %mul, 64
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 160
  store i128 %fixed, ptr addrspace(1) %out10, align 8
  %short = urem i128 %small, %n
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 176
  store i128 %short, ptr addrspace(1) %out11, align 8
  %eq = icmp eq i128 %a, %b
  %eq.bytes = zext i1 %eq to i8
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 192
  store i8 %eq.bytes, ptr addrspace(1) %out12, align 8
  %ult = icmp ult i128 %a, %b
  %ult.bytes = zext i1 %ult to i8
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 200
  store i8 %ult.bytes, ptr addrspace(1) %out13, align 8
  %slt = icmp slt i128 %a, %b
  %slt.bytes = zext i1 %slt to i8
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 208
  store i8 %slt.bytes, ptr addrspace(1) %out14, align 8
  %sge = icmp sge i128 %a, %b
  %sge.bytes = zext i1 %sge to i8
  %out15 = getelementptr i8, ptr addrspace(1) %out, i64 216
  store i8 %sge.bytes, ptr addrspace(1) %out15, align 8
  %longer = sext i128 %mul to i512
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 224
  store i512 %longer, ptr addrspace(1) %out16, align 8
  ret void
}
