; Each alignment gives pieces of another width, and no byte beyond the length changes.
; arg: buffer 171 5 0
; expect: 0xabababab 0xabababab 0xabababab 0xabababab 0xabababab 0xabababab 0xabababab 0xababab 0x1010100 0x1010101
;   0x1010101 0x1010101 0x10101 0x2020000 0x20202 0 0x1020102 0x1020102 258 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
declare void @llvm.memset.inline.p1.i32(ptr addrspace(1), i8, i32, i1)
declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)
declare void @llvm.experimental.memset.pattern.p1.i16.i32(ptr addrspace(1), i16, i32, i1)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  %byte = trunc i32 %word to i8
  %in1 = getelementptr i32, ptr addrspace(1) %in, i64 1
  %five = load i32, ptr addrspace(1) %in1
  %in2 = getelementptr i32, ptr addrspace(1) %in, i64 2
  %zero = load i32, ptr addrspace(1) %in2
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 16 %out, i8 %byte, i64 31, i1 false)
  %a = getelementptr i8, ptr addrspace(1) %out, i64 33
  call void @llvm.memset.inline.p1.i32(ptr addrspace(1) %a, i8 1, i32 18, i1 true)
  %b = getelementptr i8, ptr addrspace(1) %out, i64 54
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 2 %b, i8 2, i32 %five, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) %out, i8 3, i32 %zero, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %out, i8 4, i64 0, i1 false)
  %c = getelementptr i8, ptr addrspace(1) %out, i64 64
  call void @llvm.experimental.memset.pattern.p1.i16.i32(ptr addrspace(1) align 4 %c, i16 258, i32 %five, i1 false)
  ret void
}
