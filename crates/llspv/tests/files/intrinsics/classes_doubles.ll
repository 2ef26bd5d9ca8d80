; One value of each class, from a signalling NaN to +infinity, against sets of classes.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 5
; arg: buffer i64 0x7ff0000000000001 0x7ff8000000000000 0xfff0000000000000 0xbff0000000000000 0x8000000000000001
;   0x8000000000000000 0 0xfffffffffffff 0x7fefffffffffffff 0x7ff0000000000000
; expect: 0 0 1 1 1 1 0 0 0 0 1 0 0 1 1 1
; expect: 0 0 1 1 0 0 0 1 1 1 1 0 0 1 1 0
; expect: 0 0 1 1 0 0 1 1 1 1 1 0 0 1 0 0
; expect: 0 0 1 1 0 0 1 1 0 0 1 0 0 1 0 0
; expect: 0 0 1 1 0 0 1 0 0 0 1 0 0 1 0 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <2 x i1> @llvm.is.fpclass.v2f64(<2 x double>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <2 x double>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [16 x i32], ptr addrspace(1) %out, i64 %id
  %is.fpclass = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 0)
  %is.fpclass.wide = zext <2 x i1> %is.fpclass to <2 x i32>
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <2 x i32> %is.fpclass.wide, ptr addrspace(1) %out0, align 4
  %is.fpclass.2 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 1023)
  %is.fpclass.2.wide = zext <2 x i1> %is.fpclass.2 to <2 x i32>
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store <2 x i32> %is.fpclass.2.wide, ptr addrspace(1) %out2, align 4
  %is.fpclass.3 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 3)
  %is.fpclass.3.wide = zext <2 x i1> %is.fpclass.3 to <2 x i32>
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x i32> %is.fpclass.3.wide, ptr addrspace(1) %out4, align 4
  %is.fpclass.4 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 504)
  %is.fpclass.4.wide = zext <2 x i1> %is.fpclass.4 to <2 x i32>
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <2 x i32> %is.fpclass.4.wide, ptr addrspace(1) %out6, align 4
  %is.fpclass.5 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 60)
  %is.fpclass.5.wide = zext <2 x i1> %is.fpclass.5 to <2 x i32>
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store <2 x i32> %is.fpclass.5.wide, ptr addrspace(1) %out8, align 4
  %is.fpclass.6 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 341)
  %is.fpclass.6.wide = zext <2 x i1> %is.fpclass.6 to <2 x i32>
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <2 x i32> %is.fpclass.6.wide, ptr addrspace(1) %out10, align 4
  %is.fpclass.7 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 682)
  %is.fpclass.7.wide = zext <2 x i1> %is.fpclass.7 to <2 x i32>
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store <2 x i32> %is.fpclass.7.wide, ptr addrspace(1) %out12, align 4
  %is.fpclass.8 = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> %x, i32 519)
  %is.fpclass.8.wide = zext <2 x i1> %is.fpclass.8 to <2 x i32>
  %out14 = getelementptr i32, ptr addrspace(1) %row, i64 14
  store <2 x i32> %is.fpclass.8.wide, ptr addrspace(1) %out14, align 4
  ret void
}
