; An array of plain numbers is one constant in the IR, whichever way it is spelled and used. Its
; elements are still declared once each, also where an instruction has the same number, and apart
; from those of another type with the same bits.
; arg: 1
; expect: 255 0x8001 7 0x89abcdef 0x01234567 0x3f800000 0x3f800000 9 5 0x3c00 7
; check-count: 1 OpConstant %uint 7
; check-count: 1 OpConstant %uint 1065353216
target triple = "spir64"

@bytes = internal addrspace(2) constant [2 x i8] [i8 1, i8 -1]
@shorts = internal addrspace(2) constant [2 x i16] [i16 0, i16 -32767]
@words = internal addrspace(2) constant [3 x i32] [i32 7, i32 7, i32 1065353216]
@longs = internal addrspace(2) constant [2 x i64] [i64 7, i64 81985529216486895]
@floats = internal addrspace(2) constant [2 x float] [float 0.0, float 1.0]
@rows = internal addrspace(2) constant [2 x { [2 x i32] }]
  [{ [2 x i32] } { [2 x i32] [i32 7, i32 8] }, { [2 x i32] } { [2 x i32] [i32 8, i32 9] }]
@holes = internal addrspace(2) constant [3 x i32] [i32 4, i32 5, i32 undef]
@halves = internal addrspace(2) constant [2 x half] [half 0xH0000, half 0xH3C00]

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  call void @copy(ptr addrspace(1) %out, i32 0, ptr addrspace(2) @bytes, i32 %one, i32 1)
  call void @copy(ptr addrspace(1) %out, i32 1, ptr addrspace(2) @shorts, i32 %one, i32 2)
  call void @copy(ptr addrspace(1) %out, i32 2, ptr addrspace(2) @words, i32 %one, i32 4)
  call void @copy(ptr addrspace(1) %out, i32 3, ptr addrspace(2) @longs, i32 %one, i32 8)
  call void @copy(ptr addrspace(1) %out, i32 5, ptr addrspace(2) @floats, i32 %one, i32 4)
  call void @copy(ptr addrspace(1) %out, i32 6, ptr addrspace(2) @words, i32 2, i32 4)
  call void @copy(ptr addrspace(1) %out, i32 7, ptr addrspace(2) @rows, i32 3, i32 4)
  call void @copy(ptr addrspace(1) %out, i32 8, ptr addrspace(2) @holes, i32 %one, i32 4)
  call void @copy(ptr addrspace(1) %out, i32 9, ptr addrspace(2) @halves, i32 %one, i32 2)
  %changed = insertvalue [2 x i32] [i32 6, i32 7], i32 %one, 0
  %kept = extractvalue [2 x i32] %changed, 1
  %last = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i32 %kept, ptr addrspace(1) %last
  ret void
}

; Copies element `%index` of a table, whose elements have `%size` bytes, to word `%word` of `%out`.
define internal void @copy(ptr addrspace(1) %out, i32 %word, ptr addrspace(2) %table, i32 %index, i32 %size) {
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %word
  %offset = mul i32 %index, %size
  %from = getelementptr i8, ptr addrspace(2) %table, i32 %offset
  call void @llvm.memcpy.p1.p2.i32(ptr addrspace(1) %to, ptr addrspace(2) %from, i32 %size, i1 false)
  ret void
}
