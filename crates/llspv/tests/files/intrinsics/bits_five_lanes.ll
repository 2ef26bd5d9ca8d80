; Counting and reversing the bits of <5 x i32>. Zero has as many zeros as the type has bits.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 1
; arg: buffer 0 1 -1 0x80000000 0x10000
; expect: 32 31 0 0 15 32 0 0 31 16 0 1 1 0x80000000 0x10000 0 1 32 1 1 0 0x80000000 -1 1 32768 0 0x1000000 -1 128 256
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <5 x i32> @llvm.ctlz.v5i32(<5 x i32>, i1)
declare <5 x i32> @llvm.cttz.v5i32(<5 x i32>, i1)
declare <5 x i32> @llvm.abs.v5i32(<5 x i32>, i1)
declare <5 x i32> @llvm.ctpop.v5i32(<5 x i32>)
declare <5 x i32> @llvm.bitreverse.v5i32(<5 x i32>)
declare <5 x i32> @llvm.bswap.v5i32(<5 x i32>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [5 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <5 x i32>, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [30 x i32], ptr addrspace(1) %out, i64 %id
  %ctlz = call <5 x i32> @llvm.ctlz.v5i32(<5 x i32> %x, i1 false)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <5 x i32> %ctlz, ptr addrspace(1) %out0, align 4
  %cttz = call <5 x i32> @llvm.cttz.v5i32(<5 x i32> %x, i1 false)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store <5 x i32> %cttz, ptr addrspace(1) %out5, align 4
  %abs = call <5 x i32> @llvm.abs.v5i32(<5 x i32> %x, i1 false)
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <5 x i32> %abs, ptr addrspace(1) %out10, align 4
  %ctpop = call <5 x i32> @llvm.ctpop.v5i32(<5 x i32> %x)
  %out15 = getelementptr i32, ptr addrspace(1) %row, i64 15
  store <5 x i32> %ctpop, ptr addrspace(1) %out15, align 4
  %bitreverse = call <5 x i32> @llvm.bitreverse.v5i32(<5 x i32> %x)
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store <5 x i32> %bitreverse, ptr addrspace(1) %out20, align 4
  %bswap = call <5 x i32> @llvm.bswap.v5i32(<5 x i32> %x)
  %out25 = getelementptr i32, ptr addrspace(1) %row, i64 25
  store <5 x i32> %bswap, ptr addrspace(1) %out25, align 4
  ret void
}
