; The emitter writes a funnel shift by a constant itself, so only the two whose amount is a multiple
; of the width are expanded. The amount is taken modulo the width.
; case: run
; arg: u64 0x0123456789abcdef
; arg: u64 0xfedcba9876543281
; expect: u64 0x7c 0xf0 0x9940 0x9940 0xabcdef76 0xef765432 0x89abcdef 0x76543281 0x2468acf13579bdf 0x2468acf13579bdf
; case: kept
; flags: --emit=legalized
; check-count: 8 = call i
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i64 %x64, i64 %y64) {
  %x8 = trunc i64 %x64 to i8
  %y8 = trunc i64 %y64 to i8
  %x16 = trunc i64 %x64 to i16
  %y16 = trunc i64 %y64 to i16
  %x32 = trunc i64 %x64 to i32
  %y32 = trunc i64 %y64 to i32
  %r0 = call i8 @llvm.fshl.i8(i8 %x8, i8 %y8, i8 3)
  %p0 = getelementptr i64, ptr addrspace(1) %out, i64 0
  store i8 %r0, ptr addrspace(1) %p0
  %r1 = call i8 @llvm.fshr.i8(i8 %x8, i8 %y8, i8 11)
  %p1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i8 %r1, ptr addrspace(1) %p1
  %r2 = call i16 @llvm.fshl.i16(i16 %x16, i16 %y16, i16 15)
  %p2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store i16 %r2, ptr addrspace(1) %p2
  %r3 = call i16 @llvm.fshr.i16(i16 %x16, i16 %y16, i16 1)
  %p3 = getelementptr i64, ptr addrspace(1) %out, i64 3
  store i16 %r3, ptr addrspace(1) %p3
  %r4 = call i32 @llvm.fshl.i32(i32 %x32, i32 %y32, i32 40)
  %p4 = getelementptr i64, ptr addrspace(1) %out, i64 4
  store i32 %r4, ptr addrspace(1) %p4
  %r5 = call i32 @llvm.fshr.i32(i32 %x32, i32 %y32, i32 8)
  %p5 = getelementptr i64, ptr addrspace(1) %out, i64 5
  store i32 %r5, ptr addrspace(1) %p5
  %r6 = call i32 @llvm.fshl.i32(i32 %x32, i32 %y32, i32 32)
  %p6 = getelementptr i64, ptr addrspace(1) %out, i64 6
  store i32 %r6, ptr addrspace(1) %p6
  %r7 = call i32 @llvm.fshr.i32(i32 %x32, i32 %y32, i32 0)
  %p7 = getelementptr i64, ptr addrspace(1) %out, i64 7
  store i32 %r7, ptr addrspace(1) %p7
  %r8 = call i64 @llvm.fshl.i64(i64 %x64, i64 %y64, i64 1)
  %p8 = getelementptr i64, ptr addrspace(1) %out, i64 8
  store i64 %r8, ptr addrspace(1) %p8
  %r9 = call i64 @llvm.fshr.i64(i64 %x64, i64 %y64, i64 63)
  %p9 = getelementptr i64, ptr addrspace(1) %out, i64 9
  store i64 %r9, ptr addrspace(1) %p9
  ret void
}
