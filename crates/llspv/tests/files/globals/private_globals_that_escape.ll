; Where a private pointer may lead to a global or to a variable, it is generic. Exported types stay.
; check: OpTypePointer Generic
; warning: other modules cannot use this function's result
; arg: 1
; expect: 6 41 1 7 6 0.25 2.0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%node = type { ptr, i32 }
@counter = global i32 5
@head = internal global %node { ptr @counter, i32 1 }
declare spir_func float @_Z5fractfPf(float, ptr)
declare void @llvm.lifetime.start.p0(ptr)

define spir_func ptr @bump(ptr %at) noinline {
  %slot = alloca ptr
  store ptr %at, ptr %slot
  %same = load ptr, ptr %slot
  %old = load i32, ptr %same
  %new = add i32 %old, 1
  store i32 %new, ptr %same
  ret ptr %same
}

define internal spir_func i32 @bump_copy(ptr byval(i32) %copy) noinline {
  call spir_func ptr @bump(ptr %copy)
  %value = load i32, ptr %copy
  ret i32 %value
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr byval({ i32 }) %flag) {
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %own)
  store i32 40, ptr %own
  %node = load %node, ptr @head
  %global = extractvalue %node %node, 0
  %bumped = call spir_func ptr @bump(ptr %global)
  %a = load i32, ptr @counter
  %word = load i32, ptr %flag
  ; If an address is the same for all work items, lavapipe may load from it even in a branch that is not
  ; taken, and crash. Passing the flag through an atomic operation hides that `%either` is such an address.
  store i32 %word, ptr addrspace(1) %out
  %passed = atomicrmw xchg ptr addrspace(1) %out, i32 0 monotonic
  %is.set = icmp ne i32 %passed, 0
  %either = select i1 %is.set, ptr %own, ptr @counter
  call spir_func ptr @bump(ptr %either)
  %b = load i32, ptr %own
  %is.same = icmp eq ptr %bumped, @counter
  %c = zext i1 %is.same to i32
  %d = call spir_func i32 @bump_copy(ptr byval(i32) @counter)
  %e = load i32, ptr @counter
  %f = call spir_func float @_Z5fractfPf(float 2.25, ptr %own)
  %g = load float, ptr %own
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %d, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %e, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store float %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store float %g, ptr addrspace(1) %out6
  ret void
}
