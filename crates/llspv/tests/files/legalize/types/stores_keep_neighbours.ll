; Each store lands among bytes of 0x77, and changes only its own.
; expect: i64 0x7777777712345677 0x7777777777777777 0xfffffffffffffe77 0x7777777777777777 0x177
;   0x7777777777770000 0x300000200000177 0x7777777777770000 0x7777050403020177 0x7777777777777777
;   0x7777777777770977 0x7777777777777777
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %room = alloca i128
  %inside = getelementptr i8, ptr %room, i64 1
  store i128 158798437896437949616241483468158498679, ptr %room
  store i24 1193046, ptr %inside, align 1
  %r1 = load volatile i128, ptr %room
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i128 %r1, ptr addrspace(1) %out0, align 8
  store i128 158798437896437949616241483468158498679, ptr %room
  store i56 -2, ptr %inside, align 1
  %r2 = load volatile i128, ptr %room
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i128 %r2, ptr addrspace(1) %out1, align 8
  store i128 158798437896437949616241483468158498679, ptr %room
  store i72 1, ptr %inside, align 1
  %r3 = load volatile i128, ptr %room
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i128 %r3, ptr addrspace(1) %out2, align 8
  store i128 158798437896437949616241483468158498679, ptr %room
  store <3 x i24> <i24 1, i24 2, i24 3>, ptr %inside, align 1
  %r4 = load volatile i128, ptr %room
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i128 %r4, ptr addrspace(1) %out3, align 8
  store i128 158798437896437949616241483468158498679, ptr %room
  store <5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5>, ptr %inside, align 1
  %r5 = load volatile i128, ptr %room
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 64
  store i128 %r5, ptr addrspace(1) %out4, align 8
  store i128 158798437896437949616241483468158498679, ptr %room
  store <8 x i1> <i1 1, i1 0, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0>, ptr %inside, align 1
  %r6 = load volatile i128, ptr %room
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 80
  store i128 %r6, ptr addrspace(1) %out5, align 8
  ret void
}
