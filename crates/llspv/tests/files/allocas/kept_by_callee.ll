; error: its memory may outlive the iteration
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define internal spir_func void @keep(ptr %list, ptr %node) {
  store ptr %node, ptr %list
  ret void
}

define spir_kernel void @k(i32 %count) {
entry:
  %list = alloca ptr
  br label %loop
loop:
  %node = alloca i32
  call spir_func void @keep(ptr %list, ptr %node)
  %again = icmp ne i32 %count, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}
