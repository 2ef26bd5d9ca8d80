; Arithmetic and ordering on `i1`, where true is -1 when signed.
; expect: i64 0x10100 0x10100 0x1000000 0x100 0x1000101 0x10000 0x1010001 0x10000 0x1010001 0x100
;   0x1000101 1 6 1 0xbf800000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global <4 x i1> <i1 0, i1 0, i1 1, i1 1>
@b = internal addrspace(1) global <4 x i1> <i1 0, i1 1, i1 0, i1 1>
@yes = internal addrspace(1) global i1 true
@f = internal addrspace(1) global float -1.0

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile <4 x i1>, ptr addrspace(1) @a
  %b = load volatile <4 x i1>, ptr addrspace(1) @b
  %yes = load volatile i1, ptr addrspace(1) @yes
  %f = load volatile float, ptr addrspace(1) @f
  %add = add <4 x i1> %a, %b
  %add.bytes = zext <4 x i1> %add to <4 x i8>
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store <4 x i8> %add.bytes, ptr addrspace(1) %out0, align 8
  %sub = sub <4 x i1> %a, %b
  %sub.bytes = zext <4 x i1> %sub to <4 x i8>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <4 x i8> %sub.bytes, ptr addrspace(1) %out1, align 8
  %mul = mul <4 x i1> %a, %b
  %mul.bytes = zext <4 x i1> %mul to <4 x i8>
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <4 x i8> %mul.bytes, ptr addrspace(1) %out2, align 8
  %ult = icmp ult <4 x i1> %a, %b
  %ult.bytes = zext <4 x i1> %ult to <4 x i8>
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store <4 x i8> %ult.bytes, ptr addrspace(1) %out3, align 8
  %ule = icmp ule <4 x i1> %a, %b
  %ule.bytes = zext <4 x i1> %ule to <4 x i8>
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store <4 x i8> %ule.bytes, ptr addrspace(1) %out4, align 8
  %ugt = icmp ugt <4 x i1> %a, %b
  %ugt.bytes = zext <4 x i1> %ugt to <4 x i8>
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store <4 x i8> %ugt.bytes, ptr addrspace(1) %out5, align 8
  %uge = icmp uge <4 x i1> %a, %b
  %uge.bytes = zext <4 x i1> %uge to <4 x i8>
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store <4 x i8> %uge.bytes, ptr addrspace(1) %out6, align 8
  %slt = icmp slt <4 x i1> %a, %b
  %slt.bytes = zext <4 x i1> %slt to <4 x i8>
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 56
  store <4 x i8> %slt.bytes, ptr addrspace(1) %out7, align 8
  %sle = icmp sle <4 x i1> %a, %b
  %sle.bytes = zext <4 x i1> %sle to <4 x i8>
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store <4 x i8> %sle.bytes, ptr addrspace(1) %out8, align 8
  %sgt = icmp sgt <4 x i1> %a, %b
  %sgt.bytes = zext <4 x i1> %sgt to <4 x i8>
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 72
  store <4 x i8> %sgt.bytes, ptr addrspace(1) %out9, align 8
  %sge = icmp sge <4 x i1> %a, %b
  %sge.bytes = zext <4 x i1> %sge to <4 x i8>
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store <4 x i8> %sge.bytes, ptr addrspace(1) %out10, align 8
  %signed = fptosi float %f to i1
  %signed.bytes = zext i1 %signed to i8
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 88
  store i8 %signed.bytes, ptr addrspace(1) %out11, align 8
  %lane = extractelement <2 x i32> <i32 5, i32 6>, i1 %yes
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store i32 %lane, ptr addrspace(1) %out12, align 8
  %second = getelementptr i64, ptr addrspace(1) %out, i64 1
  %first = getelementptr i64, ptr addrspace(1) %second, i1 %yes
  %back = icmp eq ptr addrspace(1) %first, %out
  %back.bytes = zext i1 %back to i8
  %out13 = getelementptr i8, ptr addrspace(1) %out, i64 104
  store i8 %back.bytes, ptr addrspace(1) %out13, align 8
  switch i1 %yes, label %end [ i1 true, label %taken ]
taken:
  %out14 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store float %f, ptr addrspace(1) %out14, align 8
  br label %end
end:
  ret void
}
