; An initializer may hold the address of another local variable, which the kernel reaches only
; through it. The numbers beside it come from a table.
; global: 4
; local: 4
; expect: 22 0x64636261
target triple = "spir64-unknown-unknown"

@pair = internal addrspace(3) global [2 x i32] [i32 11, i32 22]
@holder = internal addrspace(3) global { [20 x i8], ptr addrspace(3) } {
  [20 x i8] c"abcdefghijklmnopqrst",
  ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @pair, i64 1) }

define spir_kernel void @k(ptr addrspace(1) %out) {
  %field = getelementptr i8, ptr addrspace(3) @holder, i64 24
  %pointer = load volatile ptr addrspace(3), ptr addrspace(3) %field
  %number = load i32, ptr addrspace(3) %pointer
  store i32 %number, ptr addrspace(1) %out
  %text = load i32, ptr addrspace(3) @holder
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %text, ptr addrspace(1) %second
  ret void
}
