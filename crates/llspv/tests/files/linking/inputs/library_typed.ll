; A library with typed pointers, as LLVM 14 writes them.
target triple = "spir64"

%struct.pair.7 = type { i32, i32 }

declare spir_func i32 @look_up(i32)

define spir_func i32 @hundred() {
  ret i32 100
}

define internal spir_func i32 @helper() {
  ret i32 3
}

define spir_func %struct.pair.7 @split(i32 addrspace(1)* %out, i32 %x) {
  %found = call spir_func i32 @look_up(i32 %x)
  store i32 %found, i32 addrspace(1)* %out
  %own = call spir_func i32 @helper()
  %pair = insertvalue %struct.pair.7 zeroinitializer, i32 %own, 1
  ret %struct.pair.7 %pair
}
