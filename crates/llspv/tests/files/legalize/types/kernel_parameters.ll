; Parameters of odd types. The byte beyond the `i24` is not part of it.
; arg: 0x7fffffff
; arg: i64 5 6
; arg: 9
; expect: i64 0xffffff 5 6 9
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i24 %narrow, i128 %wide, <1 x i32> %lane) {
  %number = zext i24 %narrow to i64
  store i64 %number, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i128 %wide, ptr addrspace(1) %second
  %fourth = getelementptr i64, ptr addrspace(1) %out, i64 3
  store <1 x i32> %lane, ptr addrspace(1) %fourth
  ret void
}
