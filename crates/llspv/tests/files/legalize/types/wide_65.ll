; Arithmetic on `i65`, with carries between limbs.
; expect: i64 0x800000ffffffd014 1 0x7ffffeffffffcf7a 1 0x7fcfc6fffff17edb 1 0x17fffff 0
;   0xffffffffff800001 1 0xff8c7fd014 0 0xffffff00267fcf7a 1 0 1 1 0 0xffffffffffffffff 1
;   0xffffffffffffffff 1 0x28 0 0 0 1 0 0x7fcfc6fffff17edb 0xffffffffffffffff 0xffffffffffffffff
;   0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff 0xffffffffffffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i65 -9223372036854788153
@b = internal addrspace(1) global i65 1099511627853
@n = internal addrspace(1) global i65 64
@small = internal addrspace(1) global i65 1000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i65, ptr addrspace(1) @a
  %b = load volatile i65, ptr addrspace(1) @b
  %n = load volatile i65, ptr addrspace(1) @n
  %small = load volatile i65, ptr addrspace(1) @small
  %add = add i65 %a, %b
  %add.bytes = zext i65 %add to i72
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i72 %add.bytes, ptr addrspace(1) %out0, align 8
  %sub = sub i65 %a, %b
  %sub.bytes = zext i65 %sub to i72
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i72 %sub.bytes, ptr addrspace(1) %out1, align 8
  %mul = mul i65 %a, %b
  %mul.bytes = zext i65 %mul to i72
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i72 %mul.bytes, ptr addrspace(1) %out2, align 8
  %udiv = udiv i65 %a, %b
  %udiv.bytes = zext i65 %udiv to i72
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i72 %udiv.bytes, ptr addrspace(1) %out3, align 8
  %sdiv = sdiv i65 %a, %b
  %sdiv.bytes = zext i65 %sdiv to i72
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i72 %sdiv.bytes, ptr addrspace(1) %out4, align 8
  %urem = urem i65 %a, %b
  %urem.bytes = zext i65 %urem to i72
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i72 %urem.bytes, ptr addrspace(1) %out5, align 8
  %srem = srem i65 %a, %b
  %srem.bytes = zext i65 %srem to i72
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store i72 %srem.bytes, ptr addrspace(1) %out6, align 8
  %shl = shl i65 %a, %n
  %shl.bytes = zext i65 %shl to i72
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store i72 %shl.bytes, ptr addrspace(1) %out7, align 8
  %lshr = lshr i65 %a, %n
  %lshr.bytes = zext i65 %lshr to i72
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 128
  store i72 %lshr.bytes, ptr addrspace(1) %out8, align 8
  %ashr = ashr i65 %a, %n
  %ashr.bytes = zext i65 %ashr to i72
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 144
  store i72 %ashr.bytes, ptr addrspace(1) %out9, align 8
  %fixed = ashr i65 %mul, 64
  %fixed.bytes = zext i65 %fixed to i72
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 160
  store i72 %fixed.bytes, ptr addrspace(1) %out10, align 8
  %short = urem i65 %small, %n
  %short.bytes = zext i65 %short to i72
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 176
  store i72 %short.bytes, ptr addrspace(1) %out11, align 8
  %eq = icmp eq i65 %a, %b
  %eq.bytes = zext i1 %eq to i8
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 192
  store i8 %eq.bytes, ptr addrspace(1) %out12, align 8
  %ult = icmp ult i65 %a, %b
  %ult.bytes = zext i1 %ult to i8
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 200
  store i8 %ult.bytes, ptr addrspace(1) %out13, align 8
  %slt = icmp slt i65 %a, %b
  %slt.bytes = zext i1 %slt to i8
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 208
  store i8 %slt.bytes, ptr addrspace(1) %out14, align 8
  %sge = icmp sge i65 %a, %b
  %sge.bytes = zext i1 %sge to i8
  %out15 = getelementptr i8, ptr addrspace(1) %out, i64 216
  store i8 %sge.bytes, ptr addrspace(1) %out15, align 8
  %longer = sext i65 %mul to i512
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 224
  store i512 %longer, ptr addrspace(1) %out16, align 8
  ret void
}
