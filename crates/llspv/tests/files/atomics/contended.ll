; Many work items update the same words, and each byte of one word, at once.
; global: 1000
; local: 10
; expect: 0xfafafafa 1000.0 6
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lane = and i64 %id, 3
  %byte = getelementptr i8, ptr addrspace(1) %out, i64 %lane
  atomicrmw add ptr addrspace(1) %byte, i8 1 monotonic
  %sum = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
  %ring = getelementptr i32, ptr addrspace(1) %out, i64 2
  atomicrmw uinc_wrap ptr addrspace(1) %ring, i32 6 monotonic
  ret void
}
