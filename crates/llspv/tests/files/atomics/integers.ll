; Each operation starts from what the one before left, so the old values trace them all.
; arg: buffer 2
; expect: 2 3 0 9 8 7 7 5 -5 4 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %cell) {
  %a = atomicrmw uinc_wrap ptr addrspace(1) %cell, i32 3 monotonic
  %b = atomicrmw uinc_wrap ptr addrspace(1) %cell, i32 3 acquire
  %c = atomicrmw udec_wrap ptr addrspace(1) %cell, i32 9 release
  %d = atomicrmw udec_wrap ptr addrspace(1) %cell, i32 9 acq_rel
  %e = atomicrmw udec_wrap ptr addrspace(1) %cell, i32 7 syncscope("workgroup") seq_cst
  %f = atomicrmw usub_cond ptr addrspace(1) %cell, i32 8 monotonic
  %g = atomicrmw usub_cond ptr addrspace(1) %cell, i32 2 monotonic
  %h = atomicrmw nand ptr addrspace(1) %cell, i32 6 monotonic
  %i = atomicrmw usub_sat ptr addrspace(1) %cell, i32 -9 monotonic
  %j = atomicrmw usub_sat ptr addrspace(1) %cell, i32 5 monotonic
  %k = atomicrmw nand ptr addrspace(1) %cell, i64 1 monotonic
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
  store i32 %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %g, ptr addrspace(1) %out6
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %h, ptr addrspace(1) %out7
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i32 %i, ptr addrspace(1) %out8
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store i32 %j, ptr addrspace(1) %out9
  %out10 = getelementptr i32, ptr addrspace(1) %out, i64 10
  store i64 %k, ptr addrspace(1) %out10
  ret void
}
