; Conversions that saturate, and make zero of a NaN.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 3
; arg: buffer i64 0x7ff8000000000000 0x7ff0000000000000 0xfff0000000000000 0xbfeccccccccccccd 0x405fe00000000000
;   0xc060100000000000 0x406ffccccccccccd 0x41e0000000000000 0xc3e0000000000000
; expect: 0 0 1 0 1 0 0 0x7fffffff 0x80000000 0 -1 0
; expect: 0 0 1 0 1 0 0 127 -128 0 127 0
; expect: 0 0 1 1 1 0 255 0x7fffffff 0x80000000 255 0x80000000 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <3 x i1> @llvm.fptosi.sat.v3i1.v3f64(<3 x double>)
declare <3 x i1> @llvm.fptoui.sat.v3i1.v3f64(<3 x double>)
declare <3 x i32> @llvm.fptosi.sat.v3i32.v3f64(<3 x double>)
declare <3 x i32> @llvm.fptoui.sat.v3i32.v3f64(<3 x double>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [6 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <3 x double>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [12 x i32], ptr addrspace(1) %out, i64 %id
  %fptosi.sat = call <3 x i1> @llvm.fptosi.sat.v3i1.v3f64(<3 x double> %x)
  %fptosi.sat.wide = zext <3 x i1> %fptosi.sat to <3 x i32>
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <3 x i32> %fptosi.sat.wide, ptr addrspace(1) %out0, align 4
  %fptoui.sat = call <3 x i1> @llvm.fptoui.sat.v3i1.v3f64(<3 x double> %x)
  %fptoui.sat.wide = zext <3 x i1> %fptoui.sat to <3 x i32>
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store <3 x i32> %fptoui.sat.wide, ptr addrspace(1) %out3, align 4
  %fptosi.sat.2 = call <3 x i32> @llvm.fptosi.sat.v3i32.v3f64(<3 x double> %x)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <3 x i32> %fptosi.sat.2, ptr addrspace(1) %out6, align 4
  %fptoui.sat.2 = call <3 x i32> @llvm.fptoui.sat.v3i32.v3f64(<3 x double> %x)
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store <3 x i32> %fptoui.sat.2, ptr addrspace(1) %out9, align 4
  ret void
}
