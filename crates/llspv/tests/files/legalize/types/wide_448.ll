; Arithmetic on `i448`, with carries between limbs.
; expect: i64 0x17140c0353294a00 0xaeda3a9662f1066e 0x2129c603f08a0a51 0xc830b7a182cc2acd
;   0xca6397f9b456b00 0xbc1a47fa0a5aede1 0xfdc16e2a1b96a58b 0xefcfac75057033ae 0x332da1eedcbb8b65
;   0x6e4df7b44e0b0794 0xc827c716a8310c4b 0xca6397f9b456b00 0xbc1a47fa0a5aede1 0xfdc16e2a1b96a58b
;   0xd1da3a19aead4d6f 0xecb46af86a22b562 0x238b69162df1dbd8 0xf3a92c37b08af50e 0x6eb55d2b941551d2
;   0xf92674d1deed725e 0x3059a78e101c3674 0x6ff5083c46827b67 0x58e57ebbeb438646 0x60d56e40f5fc159b
;   0x38c5 0 0 0 0x62938a09241223c6 0x2ef032b8eb73dd85 0x7497d8d4ae05a756 0xffffffffffffff7f
;   0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0x833303c7b1e20e58 0xa2b62ab40dc18168
;   0xca6f286add4a0d30 0x3601884f853d8 0 0 0 0x6eb0f05f69d08221 0xaf460f52a55ffdca
;   0xcf20286e648cf557 0xfffbd8faf4396f5b 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0
;   0 0 0 0x1b8ee1e16265f6b8 0x881f7214feb24750 0x3ddef6e0fa544797 0x2194c72ff368ad60
;   0x778348ff414b5dbc 0x1fb82dc54372d4b1 0 0 0 0 0x2194c72ff368ad60 0x778348ff414b5dbc
;   0xffb82dc54372d4b1 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff
;   0xecb46af86a22b562 0x238b69162df1dbd8 0xf3a92c37b08af50e 0x6eb55d2b941551d2 0xf92674d1deed725e
;   0x3059a78e101c3674 0 0xdf 0 0 0 0 0 0 0 0 1 0 0xd1da3a19aead4d6f 0xecb46af86a22b562
;   0x238b69162df1dbd8 0xf3a92c37b08af50e 0x6eb55d2b941551d2 0xf92674d1deed725e 0x3059a78e101c3674 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i448 -6372367644529809108115521591070847222364418220770475144295543413544651606052232643772359498880730743763933787704445421695709228515625
@b = internal addrspace(1) global i448 7897469567994392174328988784504809847540729881935024059662581894710332201
@n = internal addrspace(1) global i448 259
@small = internal addrspace(1) global i448 1000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i448, ptr addrspace(1) @a
  %b = load volatile i448, ptr addrspace(1) @b
  %n = load volatile i448, ptr addrspace(1) @n
  %small = load volatile i448, ptr addrspace(1) @small
  %add = add i448 %a, %b
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i448 %add, ptr addrspace(1) %out0, align 8
  %sub = sub i448 %a, %b
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 56
  store i448 %sub, ptr addrspace(1) %out1, align 8
  %mul = mul i448 %a, %b
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store i448 %mul, ptr addrspace(1) %out2, align 8
  %udiv = udiv i448 %a, %b
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 168
  store i448 %udiv, ptr addrspace(1) %out3, align 8
  %sdiv = sdiv i448 %a, %b
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 224
  store i448 %sdiv, ptr addrspace(1) %out4, align 8
  %urem = urem i448 %a, %b
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 280
  store i448 %urem, ptr addrspace(1) %out5, align 8
  %srem = srem i448 %a, %b
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 336
  store i448 %srem, ptr addrspace(1) %out6, align 8
  %shl = shl i448 %a, %n
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 392
  store i448 %shl, ptr addrspace(1) %out7, align 8
  %lshr = lshr i448 %a, %n
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 448
  store i448 %lshr, ptr addrspace(1) %out8, align 8
  %ashr = ashr i448 %a, %n
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 504
  store i448 %ashr, ptr addrspace(1) %out9, align 8
  %fixed = ashr i448 %mul, 64
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 560
  store i448 %fixed, ptr addrspace(1) %out10, align 8
  %short = urem i448 %small, %n
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 616
  store i448 %short, ptr addrspace(1) %out11, align 8
  %eq = icmp eq i448 %a, %b
  %eq.bytes = zext i1 %eq to i8
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 672
  store i8 %eq.bytes, ptr addrspace(1) %out12, align 8
  %ult = icmp ult i448 %a, %b
  %ult.bytes = zext i1 %ult to i8
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 680
  store i8 %ult.bytes, ptr addrspace(1) %out13, align 8
  %slt = icmp slt i448 %a, %b
  %slt.bytes = zext i1 %slt to i8
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 688
  store i8 %slt.bytes, ptr addrspace(1) %out14, align 8
  %sge = icmp sge i448 %a, %b
  %sge.bytes = zext i1 %sge to i8
  %out15 = getelementptr i8, ptr addrspace(1) %out, i64 696
  store i8 %sge.bytes, ptr addrspace(1) %out15, align 8
  %longer = sext i448 %mul to i512
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 704
  store i512 %longer, ptr addrspace(1) %out16, align 8
  ret void
}
