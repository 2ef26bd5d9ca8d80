; Saturating arithmetic, minima, maxima and three-way comparisons on <5 x i32>.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 2
; arg: buffer 0 0x7fffffff 0x80000000 0x80000000 -1 0 0x10000 0xffff0000 5 0x10001
; arg: buffer 0 1 1 -1 -1 0x80000000 32768 32768 -3 65535
; expect: 0 0x7fffffff 0x80000001 0x80000000 -2 0 0x7ffffffe 0x80000000 0x80000001 0 0 0x80000000 0x80000001 -1 -1 0
;   0x7ffffffe 0x7fffffff 0 0 0 1 0x80000000 0x80000000 -1 0 0x7fffffff 1 -1 -1 0 1 1 0x80000000 -1 0 0x7fffffff
;   0x80000000 -1 -1 0 1 -1 -1 0 0 1 1 -1 0
; expect: 0x80000000 0x18000 -32768 2 0x20000 0x7fffffff 32768 0xfffe8000 8 2 0x80000000 0x18000 -32768 -1 0x20000 0
;   32768 0xfffe8000 0 2 0x80000000 32768 0xffff0000 -3 65535 0 0x10000 32768 5 0x10001 0 32768 32768 5 65535
;   0x80000000 0x10000 0xffff0000 -3 0x10001 1 1 -1 1 1 -1 1 1 -1 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <5 x i32> @llvm.sadd.sat.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.ssub.sat.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.uadd.sat.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.usub.sat.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.smin.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.smax.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.umin.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i32> @llvm.umax.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i8> @llvm.scmp.v5i8.v5i32(<5 x i32>, <5 x i32>)
declare <5 x i8> @llvm.ucmp.v5i8.v5i32(<5 x i32>, <5 x i32>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [5 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <5 x i32>, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [5 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load <5 x i32>, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [50 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.sat = call <5 x i32> @llvm.sadd.sat.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <5 x i32> %sadd.sat, ptr addrspace(1) %out0, align 4
  %ssub.sat = call <5 x i32> @llvm.ssub.sat.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store <5 x i32> %ssub.sat, ptr addrspace(1) %out5, align 4
  %uadd.sat = call <5 x i32> @llvm.uadd.sat.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <5 x i32> %uadd.sat, ptr addrspace(1) %out10, align 4
  %usub.sat = call <5 x i32> @llvm.usub.sat.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out15 = getelementptr i32, ptr addrspace(1) %row, i64 15
  store <5 x i32> %usub.sat, ptr addrspace(1) %out15, align 4
  %smin = call <5 x i32> @llvm.smin.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store <5 x i32> %smin, ptr addrspace(1) %out20, align 4
  %smax = call <5 x i32> @llvm.smax.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out25 = getelementptr i32, ptr addrspace(1) %row, i64 25
  store <5 x i32> %smax, ptr addrspace(1) %out25, align 4
  %umin = call <5 x i32> @llvm.umin.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out30 = getelementptr i32, ptr addrspace(1) %row, i64 30
  store <5 x i32> %umin, ptr addrspace(1) %out30, align 4
  %umax = call <5 x i32> @llvm.umax.v5i32(<5 x i32> %x, <5 x i32> %y)
  %out35 = getelementptr i32, ptr addrspace(1) %row, i64 35
  store <5 x i32> %umax, ptr addrspace(1) %out35, align 4
  %scmp = call <5 x i8> @llvm.scmp.v5i8.v5i32(<5 x i32> %x, <5 x i32> %y)
  %scmp.wide = sext <5 x i8> %scmp to <5 x i32>
  %out40 = getelementptr i32, ptr addrspace(1) %row, i64 40
  store <5 x i32> %scmp.wide, ptr addrspace(1) %out40, align 4
  %ucmp = call <5 x i8> @llvm.ucmp.v5i8.v5i32(<5 x i32> %x, <5 x i32> %y)
  %ucmp.wide = sext <5 x i8> %ucmp to <5 x i32>
  %out45 = getelementptr i32, ptr addrspace(1) %row, i64 45
  store <5 x i32> %ucmp.wide, ptr addrspace(1) %out45, align 4
  ret void
}
