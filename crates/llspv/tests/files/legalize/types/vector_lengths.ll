; Vectors of one, five and seventeen lanes, with indices known only at run time.
; expect: i64 0x51 0x200000001 0x5100000003 5 4 0x400000001 0x500000002 0x100000003 0x200000051
;   0x300000005 0x400000001 0x500000002 0x100000003 0x51 0x400000051 0 0x5100000000 0
;   0x400000003f800000 0x42a2000040400000 0x40a00000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@one = internal addrspace(1) global <1 x i32> <i32 9>
@five = internal addrspace(1) global <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5>
@at = internal addrspace(1) global i2 -1

define spir_kernel void @k(ptr addrspace(1) %out) {
  %one = load volatile <1 x i32>, ptr addrspace(1) @one
  %five = load volatile <5 x i32>, ptr addrspace(1) @five
  %at = load volatile i2, ptr addrspace(1) @at
  %square = mul <1 x i32> %one, %one
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store <1 x i32> %square, ptr addrspace(1) %out0, align 8
  %only = extractelement <1 x i32> %square, i32 0
  %put = insertelement <5 x i32> %five, i32 %only, i2 %at
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <5 x i32> %put, ptr addrspace(1) %out1, align 8
  %got = extractelement <5 x i32> %five, i2 %at
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i32 %got, ptr addrspace(1) %out2, align 8
  %long = shufflevector <5 x i32> %five, <5 x i32> %put, <17 x i32> <i32 0, i32 3, i32 6, i32 9, i32 2, i32 5, i32 8, i32 1, i32 4, i32 7, i32 0, i32 3, i32 6, i32 9, i32 2, i32 5, i32 8>
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store <17 x i32> %long, ptr addrspace(1) %out3, align 8
  %short = shufflevector <17 x i32> %long, <17 x i32> poison, <2 x i32> <i32 16, i32 1>
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 112
  store <2 x i32> %short, ptr addrspace(1) %out4, align 8
  %same = icmp eq <5 x i32> %five, %put
  %picked = select <5 x i1> %same, <5 x i32> zeroinitializer, <5 x i32> %put
  %out5 = getelementptr i8, ptr addrspace(1) %out, i64 120
  store <5 x i32> %picked, ptr addrspace(1) %out5, align 8
  %real = sitofp <5 x i32> %put to <5 x float>
  %out6 = getelementptr i8, ptr addrspace(1) %out, i64 144
  store <5 x float> %real, ptr addrspace(1) %out6, align 8
  ret void
}
