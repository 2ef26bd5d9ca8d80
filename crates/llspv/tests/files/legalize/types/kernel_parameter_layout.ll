; Six lanes take the room of eight, and eight truth values a byte. The kernel is called too.
; arg: 1 2 3 4 5 6 0 0
; arg: i8 0x20
; expect: 6 1
; kernel: caller 0
; expect: 7 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <6 x i32> %lanes, <8 x i1> %mask) {
  %last = extractelement <6 x i32> %lanes, i32 5
  store i32 %last, ptr addrspace(1) %out
  %flag = extractelement <8 x i1> %mask, i32 5
  %word = zext i1 %flag to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %word, ptr addrspace(1) %second
  ret void
}

define spir_kernel void @caller(ptr addrspace(1) %out) {
  call spir_kernel void @k(ptr addrspace(1) %out, <6 x i32> splat (i32 7), <8 x i1> zeroinitializer)
  ret void
}
