; Without `-cl-std=CL2.0`, Intel's runtime has no atomics on floats or on private memory.
; check-count: 2 OpAtomicExchange %ulong
; check-not: OpAtomicIAdd
; expect: f64 2.5 1.5 i64 12
target triple = "spir64-unknown-unknown"

define internal spir_func void @bump(ptr %counter) noinline {
  atomicrmw add ptr %counter, i64 7 seq_cst
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  atomicrmw xchg ptr addrspace(1) %out, double 1.5 monotonic
  %old = atomicrmw xchg ptr addrspace(1) %out, double 2.5 monotonic
  %second = getelementptr double, ptr addrspace(1) %out, i64 1
  store double %old, ptr addrspace(1) %second
  %counter = alloca i64
  store atomic i64 5, ptr %counter release, align 8
  call spir_func void @bump(ptr %counter)
  %count = load atomic i64, ptr %counter acquire, align 8
  %third = getelementptr i64, ptr addrspace(1) %out, i64 2
  store i64 %count, ptr addrspace(1) %third
  ret void
}
