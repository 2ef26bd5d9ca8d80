; Each function makes poison when `%n` is 40, which a driver finds out after inlining. `@settle`
; freezes it. If the poison got through, the result would not be 7.
; flags: --spirv-max-version=1.4
; check-not: NoSignedWrap
; check-not: NotInf
; arg: 5
; expect: 7*14
target triple = "spir64-unknown-unknown"

@table = private addrspace(2) constant [3 x i32] [i32 1, i32 poison, i32 3]

define internal spir_func i32 @settle(i32 %p, i32 %n) {
  %frozen = freeze i32 %p
  %odd = trunc i32 %frozen to i1
  %small = icmp ult i32 %n, 32
  %both = and i1 %small, %odd
  %chosen = select i1 %both, i32 9, i32 7
  %zero = sub i32 %frozen, %frozen
  %sum = add i32 %chosen, %zero
  ret i32 %sum
}

define internal spir_func i32 @shifted(i32 %x, i32 %n) {
  %p = lshr i32 %x, %n
  ret i32 %p
}

define internal spir_func void @store_shifted(ptr %to, i32 %x, i32 %n) {
  %p = ashr i32 %x, %n
  store i32 %p, ptr %to
  ret void
}

define internal spir_func void @shift(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %p = shl i32 %x, %n
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 0
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @wide_shift(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %wide = zext i32 %x to i128
  %by = zext i32 %n to i128
  %far = mul i128 %by, 5
  %long = shl i128 %wide, %far
  %p = trunc i128 %long to i32
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @saturating_shift(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %p = call i32 @llvm.ushl.sat.i32(i32 %x, i32 %n)
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @extraction(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %v = insertelement <4 x i32> zeroinitializer, i32 %x, i32 1
  %p = extractelement <4 x i32> %v, i32 %n
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @insertion(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %v = insertelement <3 x i32> zeroinitializer, i32 %x, i32 40
  %p = extractelement <3 x i32> %v, i32 1
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @shuffle(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %v = insertelement <2 x i32> zeroinitializer, i32 %x, i32 1
  %w = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 poison, i32 3>
  %p = call i32 @llvm.vector.reduce.xor.v2i32(<2 x i32> %w)
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @conversion(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %float = sitofp i32 %n to float
  %large = fmul float %float, 1.0e10
  %p = fptosi float %large to i32
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @wrap(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %p = mul nsw i32 %n, 1000000000
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @infinity(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %float = sitofp i32 %n to float
  %large = fdiv ninf float %float, 0.0
  %p = bitcast float %large to i32
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @hole(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %index = sub i32 %n, 39
  %at = getelementptr i32, ptr addrspace(2) @table, i32 %index
  %p = load i32, ptr addrspace(2) %at
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 9
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @result(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %p = call spir_func i32 @shifted(i32 %x, i32 %n)
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 10
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @memory(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %slot = alloca i32
  call spir_func void @store_shifted(ptr %slot, i32 %x, i32 %n)
  %p = load i32, ptr %slot
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 11
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @copy(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %from = alloca i32
  %to = alloca i32
  %bad = shl i32 %x, %n
  store i32 %bad, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  %p = load i32, ptr %to
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 12
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define internal spir_func void @unwritten(ptr addrspace(1) %out, i32 %x, i32 %n) {
  %slots = alloca [4 x i32]
  %p = load i32, ptr %slots
  %r = call spir_func i32 @settle(i32 %p, i32 %n)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 13
  store i32 %r, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  call spir_func void @shift(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @wide_shift(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @saturating_shift(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @extraction(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @insertion(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @shuffle(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @conversion(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @wrap(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @infinity(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @hole(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @result(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @memory(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @copy(ptr addrspace(1) %out, i32 %x, i32 40)
  call spir_func void @unwritten(ptr addrspace(1) %out, i32 %x, i32 40)
  ret void
}
