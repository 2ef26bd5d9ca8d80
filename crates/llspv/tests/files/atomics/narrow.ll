; Values within a word, at every offset. Their neighbours keep their bytes.
; arg: buffer 0x04030201 0x3c00fff0
; expect: 1 2 255 3 4 65520 15360 132 1 2306 0 2381 0x94d0500 0x4000012c 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %cell) {
  %at1 = getelementptr i8, ptr addrspace(1) %cell, i64 1
  %at2 = getelementptr i8, ptr addrspace(1) %cell, i64 2
  %at3 = getelementptr i8, ptr addrspace(1) %cell, i64 3
  %at4 = getelementptr i8, ptr addrspace(1) %cell, i64 4
  %at6 = getelementptr i8, ptr addrspace(1) %cell, i64 6
  %a = atomicrmw add ptr addrspace(1) %cell, i8 -1 monotonic, align 4
  %b = atomicrmw sub ptr addrspace(1) %at1, i8 3 seq_cst
  %c = atomicrmw max ptr addrspace(1) %at1, i8 5 monotonic
  %d = atomicrmw and ptr addrspace(1) %at2, i8 6 monotonic
  %e = atomicrmw xor ptr addrspace(1) %at3, i8 -128 monotonic
  %f = atomicrmw umin ptr addrspace(1) %at4, i16 300 monotonic
  %g = atomicrmw fadd ptr addrspace(1) %at6, half 1.0 monotonic
  %hit = cmpxchg ptr addrspace(1) %at3, i8 -124, i8 9 acq_rel acquire
  %h = extractvalue { i8, i1 } %hit, 0
  %swapped = extractvalue { i8, i1 } %hit, 1
  %i = zext i1 %swapped to i32
  %miss = cmpxchg ptr addrspace(1) %at2, i16 1, i16 2 monotonic monotonic
  %j = extractvalue { i16, i1 } %miss, 0
  %kept = extractvalue { i16, i1 } %miss, 1
  %k = zext i1 %kept to i32
  store atomic i8 77, ptr addrspace(1) %at2 release, align 1
  %l = load atomic i16, ptr addrspace(1) %at2 acquire, align 2
  %m = load i64, ptr addrspace(1) %cell
  store i8 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i8 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i8 %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i8 %d, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i8 %e, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i16 %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store half %g, ptr addrspace(1) %out6
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i8 %h, ptr addrspace(1) %out7
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i32 %i, ptr addrspace(1) %out8
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store i16 %j, ptr addrspace(1) %out9
  %out10 = getelementptr i32, ptr addrspace(1) %out, i64 10
  store i32 %k, ptr addrspace(1) %out10
  %out11 = getelementptr i32, ptr addrspace(1) %out, i64 11
  store i16 %l, ptr addrspace(1) %out11
  %out12 = getelementptr i32, ptr addrspace(1) %out, i64 12
  store i64 %m, ptr addrspace(1) %out12
  ret void
}
