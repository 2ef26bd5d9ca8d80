; Pointers to different types meet in a phi: one is cast, in its own block.
; check-count: 1 OpBitcast
; check: %right = OpLabel
; check: OpBitcast
; check: %join = OpLabel
; global: 2
; expect: 7 0x3f800000
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %integer = alloca i32
  %real = alloca float
  store i32 7, ptr %integer
  store float 1.0, ptr %real
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %is_first = icmp eq i64 %id, 0
  br i1 %is_first, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi ptr [ %integer, %left ], [ %real, %right ]
  %bits = load i32, ptr %p
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %bits, ptr addrspace(1) %place
  ret void
}
