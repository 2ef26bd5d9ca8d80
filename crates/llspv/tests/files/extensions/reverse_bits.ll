; flags: --spirv-ext=+SPV_KHR_bit_instructions
; check-count: 2 OpBitReverse
; arg: 0x12345678
; expect: 0x1e6a2c48 0x2c481e6a 0x1e6a2c
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %whole = call i32 @llvm.bitreverse.i32(i32 %x)
  %pair = bitcast i32 %x to <2 x i16>
  %halves = call <2 x i16> @llvm.bitreverse.v2i16(<2 x i16> %pair)
  %low = trunc i32 %x to i24
  %odd = call i24 @llvm.bitreverse.i24(i24 %low)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %whole, ptr addrspace(1) %out
  store <2 x i16> %halves, ptr addrspace(1) %second
  store i24 %odd, ptr addrspace(1) %third
  ret void
}
