; Lanes of odd widths are packed, and a vector of one pointer is an address like any other.
; arg: buffer 0x44332211 0x88776655 0xccbbaa99
; expect: 0x332211 0x665544 0x998877 0x665544 8
target triple = "spir64"

@table = internal addrspace(1) constant [2 x i32] [i32 7, i32 8]

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %packed = load <3 x i24>, ptr addrspace(1) %in, align 1
  %words = zext <3 x i24> %packed to <3 x i32>
  store <3 x i32> %words, ptr addrspace(1) %out, align 4
  %wide = load <2 x i68>, ptr addrspace(1) %in, align 1
  %first = extractelement <2 x i68> %wide, i32 0
  %shifted = lshr i68 %first, 24
  %middle = trunc i68 %shifted to i24
  %word = zext i24 %middle to i32
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %word, ptr addrspace(1) %out3
  %second = getelementptr i32, ptr addrspace(1) @table, <1 x i64> <i64 1>
  %address = bitcast <1 x ptr addrspace(1)> %second to ptr addrspace(1)
  %eight = load i32, ptr addrspace(1) %address
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %eight, ptr addrspace(1) %out4
  ret void
}
