; A library with data, which calls back into the one that needs it.
@table = addrspace(2) constant [3 x i32] [i32 10, i32 20, i32 30]

declare spir_func i32 @hundred()

define spir_func i32 @look_up(i32 %index) {
  %at = getelementptr i32, ptr addrspace(2) @table, i32 %index
  %entry = load i32, ptr addrspace(2) %at
  %base = call spir_func i32 @hundred()
  %sum = add i32 %entry, %base
  ret i32 %sum
}

define spir_func void @never_called() {
  ret void
}
