; A variable that nothing writes moves to constant memory, unless its address meets a buffer's.
; check: %read = OpVariable [..] UniformConstant
; check: %never_written = OpVariable [..] UniformConstant
; check: %mixed = OpVariable [..] CrossWorkgroup
; check: %written = OpVariable [..] CrossWorkgroup
; arg: 1
; expect: 20 30 6
target triple = "spir64"

@read = private addrspace(1) constant [2 x i32] [i32 10, i32 20]
@never_written = internal addrspace(1) global [2 x i32] [i32 1, i32 2]
@mixed = private addrspace(1) constant i32 30
@written = internal addrspace(1) global i32 5

define internal i32 @second(ptr addrspace(4) %table) noinline {
  %at = getelementptr i32, ptr addrspace(4) %table, i64 1
  %value = load i32, ptr addrspace(4) %at
  ret i32 %value
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %flag) {
  %set = icmp ne i32 %flag, 0
  %table = select i1 %set, ptr addrspace(1) @read, ptr addrspace(1) @never_written
  %generic = addrspacecast ptr addrspace(1) %table to ptr addrspace(4)
  %a = call i32 @second(ptr addrspace(4) %generic)
  store i32 %a, ptr addrspace(1) %out
  %either = select i1 %set, ptr addrspace(1) @mixed, ptr addrspace(1) %out
  %b = load i32, ptr addrspace(1) %either
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %old = atomicrmw add ptr addrspace(1) @written, i32 1 monotonic
  %c = load i32, ptr addrspace(1) @written
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %out2
  ret void
}
