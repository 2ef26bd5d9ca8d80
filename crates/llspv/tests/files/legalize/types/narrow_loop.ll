; The closed form of a loop's sum, as the optimiser writes it, takes one mask.
; check-count: 1 OpBitwiseAnd
; expect: i64 0x2a052eb0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@n = internal addrspace(1) global i32 100000

define spir_kernel void @k(ptr addrspace(1) %out) {
  %n = load volatile i32, ptr addrspace(1) @n
  %less = add i32 %n, -1
  %a = zext i32 %n to i33
  %b = zext i32 %less to i33
  %product = mul i33 %a, %b
  %half = lshr i33 %product, 1
  %sum = trunc i33 %half to i32
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i32 %sum, ptr addrspace(1) %out0, align 8
  ret void
}
