; Lanes of five bits stay a vector in registers, and are packed in memory.
; check: OpIMul
; expect: i64 0x81e3e7b43 0x83e119c00 0x12288401 0xa0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global <8 x i5> <i5 1, i5 -2, i5 15, i5 -15, i5 7, i5 9, i5 0, i5 -1>
@b = internal addrspace(1) global <8 x i5> <i5 3, i5 3, i5 2, i5 -4, i5 5, i5 -9, i5 1, i5 -1>

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile <8 x i5>, ptr addrspace(1) @a
  %b = load volatile <8 x i5>, ptr addrspace(1) @b
  %mul = mul <8 x i5> %a, %b
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store <8 x i5> %mul, ptr addrspace(1) %out0, align 8
  %sdiv = sdiv <8 x i5> %a, %b
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <8 x i5> %sdiv, ptr addrspace(1) %out1, align 8
  %urem = urem <8 x i5> %a, %b
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <8 x i5> %urem, ptr addrspace(1) %out2, align 8
  %sgt = icmp sgt <8 x i5> %mul, %b
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store <8 x i1> %sgt, ptr addrspace(1) %out3, align 8
  ret void
}
