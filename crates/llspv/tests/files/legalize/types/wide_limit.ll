; The widest integer. Each operation is one function, whatever the number of its uses.
; check-count: 1 "llspv.mul.i4096"
; expect: i64 0xfffffffffffffea9 0xffffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i64 -7
@n = internal addrspace(1) global i64 4000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = load volatile i64, ptr addrspace(1) @a
  %n = load volatile i64, ptr addrspace(1) @n
  %x = sext i64 %a to i4096
  %by = zext i64 %n to i4096
  %square = mul i4096 %x, %x
  %cube = mul i4096 %square, %x
  %high = shl i4096 %cube, %by
  %back = lshr i4096 %high, %by
  %low = trunc i4096 %back to i128
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i128 %low, ptr addrspace(1) %out0, align 8
  ret void
}
