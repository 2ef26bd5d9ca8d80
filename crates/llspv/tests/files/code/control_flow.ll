; Blocks before their dominators, an unreachable block that feeds a phi, several edges from one
; block, and a late alloca.
; global: 4
; expect: 15 15 25 35
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %choose
store:
  %late = alloca i32
  store i32 %sum, ptr %late
  %again = load i32, ptr %late
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %again, ptr addrspace(1) %place
  ret void
dead:
  %own = add i32 %own, 1
  br label %join
join:
  %picked = phi i32 [ 10, %choose ], [ 10, %choose ], [ %own, %dead ], [ 20, %both ], [ 20, %both ], [ 30, %other ]
  %sum = add i32 %picked, 5
  br label %store
other:
  br label %join
both:
  %odd = trunc i64 %id to i1
  br i1 %odd, label %join, label %join
choose:
  switch i64 %id, label %other [
    i64 0, label %join
    i64 1, label %join
    i64 2, label %both
    i64 4294967299, label %both
  ]
}
