; Rounding to whole numbers, in a vector that OpenCL does not have.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 1
; arg: buffer 0x40200000 0xc0600000 0xbe99999a 0x7f800000 0x3f000000
; expect: 0x40000000 0xc0800000 0xbf800000 0x7f800000 0 0x40400000 0xc0400000 0x80000000 0x7f800000 0x3f800000
;   0x40000000 0xc0400000 0x80000000 0x7f800000 0 0x40000000 0xc0800000 0x80000000 0x7f800000 0 0x40000000 0xc0800000
;   0x80000000 0x7f800000 0 0x40400000 0xc0800000 0x80000000 0x7f800000 0x3f800000 0x40000000 0xc0800000 0x80000000
;   0x7f800000 0 0x40200000 0x40600000 0x3e99999a 0x7f800000 0x3f000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <5 x float> @llvm.floor.v5f32(<5 x float>)
declare <5 x float> @llvm.ceil.v5f32(<5 x float>)
declare <5 x float> @llvm.trunc.v5f32(<5 x float>)
declare <5 x float> @llvm.rint.v5f32(<5 x float>)
declare <5 x float> @llvm.nearbyint.v5f32(<5 x float>)
declare <5 x float> @llvm.round.v5f32(<5 x float>)
declare <5 x float> @llvm.roundeven.v5f32(<5 x float>)
declare <5 x float> @llvm.fabs.v5f32(<5 x float>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [5 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <5 x float>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [40 x i32], ptr addrspace(1) %out, i64 %id
  %floor = call <5 x float> @llvm.floor.v5f32(<5 x float> %x)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <5 x float> %floor, ptr addrspace(1) %out0, align 4
  %ceil = call <5 x float> @llvm.ceil.v5f32(<5 x float> %x)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store <5 x float> %ceil, ptr addrspace(1) %out5, align 4
  %trunc = call <5 x float> @llvm.trunc.v5f32(<5 x float> %x)
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <5 x float> %trunc, ptr addrspace(1) %out10, align 4
  %rint = call <5 x float> @llvm.rint.v5f32(<5 x float> %x)
  %out15 = getelementptr i32, ptr addrspace(1) %row, i64 15
  store <5 x float> %rint, ptr addrspace(1) %out15, align 4
  %nearbyint = call <5 x float> @llvm.nearbyint.v5f32(<5 x float> %x)
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store <5 x float> %nearbyint, ptr addrspace(1) %out20, align 4
  %round = call <5 x float> @llvm.round.v5f32(<5 x float> %x)
  %out25 = getelementptr i32, ptr addrspace(1) %row, i64 25
  store <5 x float> %round, ptr addrspace(1) %out25, align 4
  %roundeven = call <5 x float> @llvm.roundeven.v5f32(<5 x float> %x)
  %out30 = getelementptr i32, ptr addrspace(1) %row, i64 30
  store <5 x float> %roundeven, ptr addrspace(1) %out30, align 4
  %fabs = call <5 x float> @llvm.fabs.v5f32(<5 x float> %x)
  %out35 = getelementptr i32, ptr addrspace(1) %row, i64 35
  store <5 x float> %fabs, ptr addrspace(1) %out35, align 4
  ret void
}
