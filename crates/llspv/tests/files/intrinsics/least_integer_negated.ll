; The negation of the least integer overflows, and is negative when it is extended.
; arg: i64 0x8000000000000000
; expect: 1 -1
target triple = "spir64"

declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)

define spir_kernel void @k(ptr addrspace(1) %out, i64 %least) {
  %product = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 -1, i64 %least)
  %overflowed = extractvalue { i64, i1 } %product, 1
  %flag = zext i1 %overflowed to i32
  store i32 %flag, ptr addrspace(1) %out
  %negated = sub i64 0, %least
  %wide = sext i64 %negated to i128
  %high = lshr i128 %wide, 96
  %top = trunc i128 %high to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %top, ptr addrspace(1) %second
  ret void
}
