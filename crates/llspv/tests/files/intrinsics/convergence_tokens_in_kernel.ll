; A kernel's control flow stays as it is, so its convergence tokens are dropped.
; global: 2
; expect: 3 3
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32) convergent

define spir_kernel void @k(ptr addrspace(1) %out) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %id = call spir_func i64 @_Z13get_global_idj(i32 0) [ "convergencectrl"(token %inner) ]
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(1) %at
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done

done:
  ret void
}
