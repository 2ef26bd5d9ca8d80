; Integer powers are exact where the products are.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 2
; arg: buffer 0x40000000 0xbf000000 0x80000000 0x7fc00000
; expect: 0x3f800000 0x3f800000 0x42000000 0xbd000000 0x3e800000 0x40800000 0x3e000000 0xc1000000 0 0x7f800000
; expect: 0x3f800000 0x3f800000 0x80000000 nan 0x7f800000 nan 0x7f800000 nan 0x7f800000 nan
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <2 x float> @llvm.powi.v2f32.i32(<2 x float>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <2 x float>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [10 x i32], ptr addrspace(1) %out, i64 %id
  %n = trunc i64 %id to i32
  %m = sub i32 %n, 3
  %powi = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 0)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <2 x float> %powi, ptr addrspace(1) %out0, align 4
  %powi.2 = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 5)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store <2 x float> %powi.2, ptr addrspace(1) %out2, align 4
  %powi.3 = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 -2)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x float> %powi.3, ptr addrspace(1) %out4, align 4
  %powi.4 = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 %m)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <2 x float> %powi.4, ptr addrspace(1) %out6, align 4
  %powi.5 = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 -2147483648)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store <2 x float> %powi.5, ptr addrspace(1) %out8, align 4
  ret void
}
