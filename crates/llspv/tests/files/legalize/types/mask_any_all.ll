; Comparing a mask with none or all of its bits never builds the integer.
; check-not: OpShiftLeftLogical
; expect: i64 0 1 0 1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@v = internal addrspace(1) global <4 x i32> <i32 1, i32 9, i32 2, i32 3>

define spir_kernel void @k(ptr addrspace(1) %out) {
  %v = load volatile <4 x i32>, ptr addrspace(1) @v
  %mask = icmp ugt <4 x i32> %v, <i32 5, i32 5, i32 5, i32 5>
  %bits = bitcast <4 x i1> %mask to i4
  %none = icmp eq i4 %bits, 0
  %none.word = zext i1 %none to i32
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i32 %none.word, ptr addrspace(1) %out0, align 8
  %any = icmp ne i4 %bits, 0
  %any.word = zext i1 %any to i32
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %any.word, ptr addrspace(1) %out1, align 8
  %all = icmp eq i4 %bits, -1
  %all.word = zext i1 %all to i32
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i32 %all.word, ptr addrspace(1) %out2, align 8
  %some = icmp ne i4 %bits, -1
  %some.word = zext i1 %some to i32
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store i32 %some.word, ptr addrspace(1) %out3, align 8
  ret void
}
