; Bitcasts between lanes of every kind of width.
; expect: i64 0x9abcdef012345678 0x3f800000 0xdef01200345678 0x3f800000009abc 0x3f80 0x6d 0x6d
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@v = internal addrspace(1) global <3 x i32> <i32 305419896, i32 -1698898192, i32 1065353216>

define spir_kernel void @k(ptr addrspace(1) %out) {
  %v = load volatile <3 x i32>, ptr addrspace(1) @v
  %whole = bitcast <3 x i32> %v to i96
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i96 %whole, ptr addrspace(1) %out0, align 8
  %odd = bitcast i96 %whole to <4 x i24>
  %wider = zext <4 x i24> %odd to <4 x i32>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <4 x i32> %wider, ptr addrspace(1) %out1, align 8
  %halves = bitcast <4 x i24> %odd to <6 x half>
  %last = extractelement <6 x half> %halves, i32 5
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store half %last, ptr addrspace(1) %out2, align 8
  %bits = bitcast <3 x i32> %v to <96 x i1>
  %some = shufflevector <96 x i1> %bits, <96 x i1> poison, <8 x i32> <i32 3, i32 0, i32 36, i32 63, i32 95, i32 93, i32 4, i32 7>
  %byte = bitcast <8 x i1> %some to i8
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store i8 %byte, ptr addrspace(1) %out3, align 8
  %one = bitcast i8 %byte to <1 x i8>
  %again = extractelement <1 x i8> %one, i32 0
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i8 %again, ptr addrspace(1) %out4, align 8
  ret void
}
