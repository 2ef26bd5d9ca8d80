; error: `elsewhere` takes a private pointer, but this one may point to other memory
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@counter = internal global i32 5
declare spir_func void @elsewhere(ptr)

define spir_kernel void @k() {
  call spir_func void @elsewhere(ptr @counter)
  ret void
}
