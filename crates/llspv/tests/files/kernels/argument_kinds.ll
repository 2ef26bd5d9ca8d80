; Each parameter is of a kind that a host cannot set, and the kernel is also called.
; arg: i8 2
; arg: i16 1 2 3
; arg: i64 4
; arg: 5 6
; arg: 7 8
; arg: buffer 9
; expect: 1 3 4 6 8 9
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(4) %out, i1 zeroext %flag, ptr byval([3 x i16]) align 2 %shorts,
    ptr byval(i64) %long, [2 x i32] %array, { i32, i32 } %struct, ptr %flat) {
  %a = zext i1 %flag to i32
  %third = getelementptr i16, ptr %shorts, i64 2
  %short = load i16, ptr %third
  %b = zext i16 %short to i32
  %c = load i32, ptr %long
  %d = extractvalue [2 x i32] %array, 1
  %e = extractvalue { i32, i32 } %struct, 1
  %f = load i32, ptr %flat
  %v0 = insertvalue [6 x i32] poison, i32 %a, 0
  %v1 = insertvalue [6 x i32] %v0, i32 %b, 1
  %v2 = insertvalue [6 x i32] %v1, i32 %c, 2
  %v3 = insertvalue [6 x i32] %v2, i32 %d, 3
  %v4 = insertvalue [6 x i32] %v3, i32 %e, 4
  %v5 = insertvalue [6 x i32] %v4, i32 %f, 5
  store [6 x i32] %v5, ptr addrspace(4) %out
  ret void
}

define spir_kernel void @caller(ptr addrspace(4) %out) {
  %own = alloca i64
  store i64 0, ptr %own
  call spir_kernel void @k(ptr addrspace(4) %out, i1 true, ptr byval([3 x i16]) %own, ptr byval(i64) %own,
    [2 x i32] zeroinitializer, { i32, i32 } zeroinitializer, ptr %own)
  ret void
}
