; Aliases of aliases, in code and in an initializer. Those that other modules can see keep their names.
; check: LinkageAttributes "visible" Export
; check: LinkageAttributes "double" Export
; expect: 14 6
; kernel: other_name
; expect: 14 6
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@data = internal addrspace(1) global [3 x i32] [i32 5, i32 6, i32 7]
@pointer = internal addrspace(1) global ptr addrspace(1) @second
@third = internal alias i32, getelementptr (i8, ptr addrspace(1) @second, i64 4)
@second = internal alias i32, getelementptr (i8, ptr addrspace(1) @visible, i64 4)
@visible = alias [3 x i32], ptr addrspace(1) @data
@double = alias i32 (i32), ptr @twice
@other_name = alias void (ptr addrspace(1)), ptr @k

define internal spir_func i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %seven = load i32, ptr addrspace(1) @third
  %a = call spir_func i32 @double(i32 %seven)
  %address = load ptr addrspace(1), ptr addrspace(1) @pointer
  %b = load i32, ptr addrspace(1) %address
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  ret void
}
