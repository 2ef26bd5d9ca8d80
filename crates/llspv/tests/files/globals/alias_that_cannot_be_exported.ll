; An alias of part of a variable works inside its module, but has no name outside.
; warning: other modules cannot use this alias
; build: -cl-std=CL2.0
; expect: 6
target triple = "spir64-unknown-unknown"

@pair = addrspace(1) global [2 x i32] [i32 5, i32 6]
@second = alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @pair, i64 4)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @second
  store i32 %value, ptr addrspace(1) %out
  ret void
}
