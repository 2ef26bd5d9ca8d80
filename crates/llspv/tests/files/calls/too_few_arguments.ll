; error: the call does not fit `pair`, whose type is `void (i32, i32)`
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func void @pair(i32, i32)

define spir_kernel void @k() {
  call spir_func void @pair(i32 1)
  ret void
}
