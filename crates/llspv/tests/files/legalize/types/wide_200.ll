; Arithmetic on `i200`, with carries between limbs.
; expect: i64 0xb4f0e4c7bf0a3f70 0x764ee1bd24844933 0xb6b656496640ea38 0xff 0x892d2160df1937ce
;   0x764ee1bd245eff6b 0xb6b656496640ea38 0xff 0x24d620bf538489cf 0x739edf4e5caa658e
;   0xb433d6caddb4e370 0x66 0x287f0fd9725a38 0xdb72cbe081f32 0 0 0x25a79d1c02438fb6
;   0xfffffc11b1d47ead 0xffffffffffffffff 0xff 0x5edea1d0964b6be7 0x1611b 0 0 0x90327b08c10f4609
;   0xfffffffffff4e059 0xffffffffffffffff 0xff 0 0 0xf87818a2788ddcf8 0x7c 0xf6d6cac92cc81d47 0x1f 0
;   0 0xf6d6cac92cc81d47 0xffffffffffffffff 0xffffffffffffffff 0xff 0x739edf4e5caa658e
;   0xb433d6caddb4e370 0x66 0 0x53 0 0 0 0 0 1 0 0x24d620bf538489cf 0x739edf4e5caa658e
;   0xb433d6caddb4e370 0x66 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i200 -1797010299914431210413179829509605039731475627537851106401
@b = internal addrspace(1) global i200 22539340290692258087863249
@n = internal addrspace(1) global i200 131
@small = internal addrspace(1) global i200 1000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i200, ptr addrspace(1) @a
  %b = load volatile i200, ptr addrspace(1) @b
  %n = load volatile i200, ptr addrspace(1) @n
  %small = load volatile i200, ptr addrspace(1) @small
  %add = add i200 %a, %b
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i200 %add, ptr addrspace(1) %out0, align 8
  %sub = sub i200 %a, %b
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i200 %sub, ptr addrspace(1) %out1, align 8
  %mul = mul i200 %a, %b
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i200 %mul, ptr addrspace(1) %out2, align 8
  %udiv = udiv i200 %a, %b
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store i200 %udiv, ptr addrspace(1) %out3, align 8
  %sdiv = sdiv i200 %a, %b
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 128
  store i200 %sdiv, ptr addrspace(1) %out4, align 8
  %urem = urem i200 %a, %b
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 160
  store i200 %urem, ptr addrspace(1) %out5, align 8
  %srem = srem i200 %a, %b
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 192
  store i200 %srem, ptr addrspace(1) %out6, align 8
  %shl = shl i200 %a, %n
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 224
  store i200 %shl, ptr addrspace(1) %out7, align 8
  %lshr = lshr i200 %a, %n
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 256
  store i200 %lshr, ptr addrspace(1) %out8, align 8
  %ashr = ashr i200 %a, %n
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 288
  store i200 %ashr, ptr addrspace(1) %out9, align 8
  %fixed = ashr i200 %mul, 64
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 320
  store i200 %fixed, ptr addrspace(1) %out10, align 8
  %short = urem i200 %small, %n
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 352
  store i200 %short, ptr addrspace(1) %out11, align 8
  %eq = icmp eq i200 %a, %b
  %eq.bytes = zext i1 %eq to i8
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 384
  store i8 %eq.bytes, ptr addrspace(1) %out12, align 8
  %ult = icmp ult i200 %a, %b
  %ult.bytes = zext i1 %ult to i8
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 392
  store i8 %ult.bytes, ptr addrspace(1) %out13, align 8
  %slt = icmp slt i200 %a, %b
  %slt.bytes = zext i1 %slt to i8
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 400
  store i8 %slt.bytes, ptr addrspace(1) %out14, align 8
  %sge = icmp sge i200 %a, %b
  %sge.bytes = zext i1 %sge to i8
  %out15 = getelementptr i8, ptr addrspace(1) %out, i64 408
  store i8 %sge.bytes, ptr addrspace(1) %out15, align 8
  %longer = sext i200 %mul to i512
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 416
  store i512 %longer, ptr addrspace(1) %out16, align 8
  ret void
}
