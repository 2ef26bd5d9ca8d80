; Floats of each size become wide integers, rounding towards zero.
; expect: i64 0 0x6d98000000000000 0xffffffbb93c4ea06 0xff 0 0xffffff0000000000 0xfffffffffffffffe 1
;   0 0 0xffe0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@big = internal addrspace(1) global double -1.0e50
@top = internal addrspace(1) global float 0x47EFFFFFE0000000
@small = internal addrspace(1) global float -2.75
@tiny = internal addrspace(1) global double 1.0e-300
@h = internal addrspace(1) global half 0xH7BFF

define spir_kernel void @k(ptr addrspace(1) %out) {
  %big = load volatile double, ptr addrspace(1) @big
  %top = load volatile float, ptr addrspace(1) @top
  %small = load volatile float, ptr addrspace(1) @small
  %tiny = load volatile double, ptr addrspace(1) @tiny
  %h = load volatile half, ptr addrspace(1) @h
  %a = fptosi double %big to i200
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i200 %a, ptr addrspace(1) %out0, align 8
  %b = fptoui float %top to i128
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i128 %b, ptr addrspace(1) %out1, align 8
  %c = fptosi float %small to i65
  %c.bytes = zext i65 %c to i72
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i72 %c.bytes, ptr addrspace(1) %out2, align 8
  %d = fptoui double %tiny to i128
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i128 %d, ptr addrspace(1) %out3, align 8
  %e = fptoui half %h to i128
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i128 %e, ptr addrspace(1) %out4, align 8
  ret void
}
