; `minimum` and `maximum` keep a NaN and the `num` forms drop it. All four put -0 below +0.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 4
; arg: buffer i64 0x3ff0000000000000 0x4000000000000000 0 0x8000000000000000 0x7ff8000000000000 0x3ff0000000000000
;   0x7ff8000000000000 0x7ff0000000000000
; arg: buffer i64 0x4000000000000000 0xbff0000000000000 0x8000000000000000 0 0x3ff0000000000000 0x7ff8000000000000
;   0x7ff8000000000000 0xfff0000000000000
; expect: 0 0x3ff00000 0 0xbff00000 0 0x40000000 0 0x40000000 0 0x3ff00000 0 0xbff00000 0 0x40000000 0 0x40000000
; expect: 0 0x80000000 0 0x80000000 0 0 0 0 0 0x80000000 0 0x80000000 0 0 0 0
; expect: f64 nan i32 f64 nan i32 f64 nan i32 f64 nan i32 0 0x3ff00000 0 0x3ff00000 0 0x3ff00000 0 0x3ff00000
; expect: f64 nan i32 0 0xfff00000 f64 nan i32 0 0x7ff00000 f64 nan i32 0 0xfff00000 f64 nan i32 0 0x7ff00000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)
declare <2 x double> @llvm.maximum.v2f64(<2 x double>, <2 x double>)
declare <2 x double> @llvm.minimumnum.v2f64(<2 x double>, <2 x double>)
declare <2 x double> @llvm.maximumnum.v2f64(<2 x double>, <2 x double>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <2 x double>, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [4 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load <2 x double>, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [16 x i32], ptr addrspace(1) %out, i64 %id
  %minimum = call <2 x double> @llvm.minimum.v2f64(<2 x double> %x, <2 x double> %y)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <2 x double> %minimum, ptr addrspace(1) %out0, align 4
  %maximum = call <2 x double> @llvm.maximum.v2f64(<2 x double> %x, <2 x double> %y)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x double> %maximum, ptr addrspace(1) %out4, align 4
  %minimumnum = call <2 x double> @llvm.minimumnum.v2f64(<2 x double> %x, <2 x double> %y)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store <2 x double> %minimumnum, ptr addrspace(1) %out8, align 4
  %maximumnum = call <2 x double> @llvm.maximumnum.v2f64(<2 x double> %x, <2 x double> %y)
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store <2 x double> %maximumnum, ptr addrspace(1) %out12, align 4
  ret void
}
