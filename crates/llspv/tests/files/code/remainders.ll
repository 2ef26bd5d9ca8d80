; Remainders take the sign of the dividend.
; arg: -7
; arg: -7.5
; expect: -1 0
; expect: -1.5
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, float %x) {
  %signed = srem i32 %n, 3
  %unsigned = urem i32 %n, 3
  %real = frem float %x, 2.0
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %signed, ptr addrspace(1) %out
  store i32 %unsigned, ptr addrspace(1) %second
  store float %real, ptr addrspace(1) %third
  ret void
}
