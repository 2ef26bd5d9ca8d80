; Ties go to even, one low bit in another limb breaks a tie, and overflow gives infinity.
; The values are worked out exactly: `lli` gets those that overflow wrong.
; expect: i64 0x71800000 0x71800001 0x71800002 0x7f7fffff 0x7f800000 0xff800000 0x4f90000000000000
;   0xcf90000000000001 0x43f0000000000000 0 0x6800 0xfbff 0x7c00
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func half @to_half(i256 %x) noinline {
  %r = sitofp i256 %x to half
  ret half %r
}

define internal spir_func float @to_float(i256 %x) noinline {
  %r = sitofp i256 %x to float
  ret float %r
}

define internal spir_func double @to_double(i256 %x) noinline {
  %r = sitofp i256 %x to double
  ret double %r
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %r0 = call spir_func float @to_float(i256 1267650675786093127411026624512)
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store float %r0, ptr addrspace(1) %out0, align 8
  %r1 = call spir_func float @to_float(i256 1267650675786093127411026624513)
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store float %r1, ptr addrspace(1) %out1, align 8
  %r2 = call spir_func float @to_float(i256 1267650826901820579239673462784)
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store float %r2, ptr addrspace(1) %out2, align 8
  %r3 = call spir_func float @to_float(i256 340282356779733661637539395458142568447)
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store float %r3, ptr addrspace(1) %out3, align 8
  %r4 = call spir_func float @to_float(i256 340282356779733661637539395458142568448)
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store float %r4, ptr addrspace(1) %out4, align 8
  %r5 = call spir_func float @to_float(i256 -1606938044258990275541962092341162602522202993782792835301376)
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store float %r5, ptr addrspace(1) %out5, align 8
  %r6 = call spir_func double @to_double(i256 1809251394333065754360552173134533002952605053045959128391898972972747063296)
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store double %r6, ptr addrspace(1) %out6, align 8
  %r7 = call spir_func double @to_double(i256 -1809251394333065754360552173134533002952605053045959128391898972972747063297)
  %out7 = getelementptr i8, ptr addrspace(1) %out, i64 56
  store double %r7, ptr addrspace(1) %out7, align 8
  %r8 = call spir_func double @to_double(i256 18446744073709551615)
  %out8 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store double %r8, ptr addrspace(1) %out8, align 8
  %r9 = call spir_func double @to_double(i256 0)
  %out9 = getelementptr i8, ptr addrspace(1) %out, i64 72
  store double %r9, ptr addrspace(1) %out9, align 8
  %r10 = call spir_func half @to_half(i256 2049)
  %out10 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store half %r10, ptr addrspace(1) %out10, align 8
  %r11 = call spir_func half @to_half(i256 -65519)
  %out11 = getelementptr i8, ptr addrspace(1) %out, i64 88
  store half %r11, ptr addrspace(1) %out11, align 8
  %r12 = call spir_func half @to_half(i256 18446744073709551616)
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 96
  store half %r12, ptr addrspace(1) %out12, align 8
  ret void
}
