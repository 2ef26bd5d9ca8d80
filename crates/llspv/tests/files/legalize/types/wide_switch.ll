; Cases that differ only in an upper limb, two of which share a block.
; expect: i64 7 1 2 7
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @classify(i100 %x) noinline {
entry:
  %key = add i100 %x, 1
  switch i100 %key, label %end [ i100 0, label %end
                                 i100 1, label %one
                                 i100 18446744073709551617, label %other ]
one:
  br label %end
other:
  br label %end
end:
  %class = phi i32 [ 7, %entry ], [ 7, %entry ], [ 1, %one ], [ 2, %other ]
  ret i32 %class
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %r0 = call spir_func i32 @classify(i100 -1)
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i32 %r0, ptr addrspace(1) %out0, align 8
  %r1 = call spir_func i32 @classify(i100 0)
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %r1, ptr addrspace(1) %out1, align 8
  %r2 = call spir_func i32 @classify(i100 18446744073709551616)
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i32 %r2, ptr addrspace(1) %out2, align 8
  %r3 = call spir_func i32 @classify(i100 36893488147419103232)
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store i32 %r3, ptr addrspace(1) %out3, align 8
  ret void
}
