; Counting and reversing the bits of i128. Zero has as many zeros as the type has bits.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 6
; arg: buffer i64 0 0 1 0 0xffffffffffffffff 0xffffffffffffffff 0 0x8000000000000000 0 1 0x1122334455667788
;   0x123456789abcdef
; expect: 128 0 0 0 128 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
; expect: 127 0 0 0 0 0 0 0 1 0 0 0 1 0 0 0 0 0 0 0x80000000 0 0 0 0x1000000
; expect: 0 0 0 0 0 0 0 0 1 0 0 0 128 0 0 0 -1 -1 -1 -1 -1 -1 -1 -1
; expect: 0 0 0 0 127 0 0 0 0 0 0 0x80000000 1 0 0 0 1 0 0 0 128 0 0 0
; expect: 63 0 0 0 64 0 0 0 0 0 1 0 1 0 0 0 0 0x80000000 0 0 0 0x1000000 0 0
; expect: 7 0 0 0 3 0 0 0 0x55667788 0x11223344 0x89abcdef 0x1234567 58 0 0 0 0xe6a2c480 0xf7b3d591 0x22cc4488
;   0x11ee66aa 0x67452301 0xefcdab89 0x44332211 0x88776655
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i128 @llvm.ctlz.i128(i128, i1)
declare i128 @llvm.cttz.i128(i128, i1)
declare i128 @llvm.abs.i128(i128, i1)
declare i128 @llvm.ctpop.i128(i128)
declare i128 @llvm.bitreverse.i128(i128)
declare i128 @llvm.bswap.i128(i128)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load i128, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %ctlz = call i128 @llvm.ctlz.i128(i128 %x, i1 false)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i128 %ctlz, ptr addrspace(1) %out0, align 4
  %cttz = call i128 @llvm.cttz.i128(i128 %x, i1 false)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i128 %cttz, ptr addrspace(1) %out4, align 4
  %abs = call i128 @llvm.abs.i128(i128 %x, i1 false)
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i128 %abs, ptr addrspace(1) %out8, align 4
  %ctpop = call i128 @llvm.ctpop.i128(i128 %x)
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store i128 %ctpop, ptr addrspace(1) %out12, align 4
  %bitreverse = call i128 @llvm.bitreverse.i128(i128 %x)
  %out16 = getelementptr i32, ptr addrspace(1) %row, i64 16
  store i128 %bitreverse, ptr addrspace(1) %out16, align 4
  %bswap = call i128 @llvm.bswap.i128(i128 %x)
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store i128 %bswap, ptr addrspace(1) %out20, align 4
  ret void
}
