; Counting and reversing the bits of i64. Zero has as many zeros as the type has bits.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 6
; arg: buffer i64 0 1 0xffffffffffffffff 0x8000000000000000 0x100000000 0x123456789abcdef
; expect: 64 0 64 0 0 0 0 0 0 0 0 0
; expect: 63 0 0 0 1 0 1 0 0 0x80000000 0 0x1000000
; expect: 0 0 0 0 1 0 64 0 -1 -1 -1 -1
; expect: 0 0 63 0 0 0x80000000 1 0 1 0 128 0
; expect: 31 0 32 0 0 1 1 0 0x80000000 0 0x1000000 0
; expect: 7 0 0 0 0x89abcdef 0x1234567 32 0 0xe6a2c480 0xf7b3d591 0x67452301 0xefcdab89
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.abs.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.bitreverse.i64(i64)
declare i64 @llvm.bswap.i64(i64)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i64, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [12 x i32], ptr addrspace(1) %out, i64 %id
  %ctlz = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i64 %ctlz, ptr addrspace(1) %out0, align 4
  %cttz = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i64 %cttz, ptr addrspace(1) %out2, align 4
  %abs = call i64 @llvm.abs.i64(i64 %x, i1 false)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i64 %abs, ptr addrspace(1) %out4, align 4
  %ctpop = call i64 @llvm.ctpop.i64(i64 %x)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i64 %ctpop, ptr addrspace(1) %out6, align 4
  %bitreverse = call i64 @llvm.bitreverse.i64(i64 %x)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i64 %bitreverse, ptr addrspace(1) %out8, align 4
  %bswap = call i64 @llvm.bswap.i64(i64 %x)
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store i64 %bswap, ptr addrspace(1) %out10, align 4
  ret void
}
