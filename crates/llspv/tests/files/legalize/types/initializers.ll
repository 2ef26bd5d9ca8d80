; Initializers of odd types, read back as bytes and through an address in another initializer.
; expect: i64 1 0x7f0201 0xfffffffffffffffe 0xff 0xfffe 4
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%record = type { i1, i24, <3 x i7>, [0 x i64], i72, <5 x i16> }
@record = internal addrspace(1) global %record { i1 true, i24 -2, <3 x i7> <i7 1, i7 2, i7 -1>, [0 x i64] zeroinitializer, i72 -2, <5 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5> }
@field = internal addrspace(1) global ptr addrspace(1) getelementptr (%record, ptr addrspace(1) @record, i7 0, i32 5, i128 3)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %all = load volatile %record, ptr addrspace(1) @record
  %flag = extractvalue %record %all, 0
  %flag.bytes = zext i1 %flag to i8
  %out0 = getelementptr i8, ptr addrspace(1) %out, i64 0
  store i8 %flag.bytes, ptr addrspace(1) %out0, align 8
  %lanes = extractvalue %record %all, 2
  %lanes.bytes = zext <3 x i7> %lanes to <3 x i8>
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <3 x i8> %lanes.bytes, ptr addrspace(1) %out1, align 8
  %wide = extractvalue %record %all, 4
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i72 %wide, ptr addrspace(1) %out2, align 8
  %fourth = getelementptr i8, ptr addrspace(1) @record, i64 4
  %bytes = load i16, ptr addrspace(1) %fourth
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store i16 %bytes, ptr addrspace(1) %out3, align 8
  %address = load volatile ptr addrspace(1), ptr addrspace(1) @field
  %lane = load i16, ptr addrspace(1) %address
  %out4 = getelementptr i8, ptr addrspace(1) %out, i64 40
  store i16 %lane, ptr addrspace(1) %out4, align 8
  ret void
}
