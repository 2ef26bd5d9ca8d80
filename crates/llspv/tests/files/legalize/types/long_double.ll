; A `long double` of each kind can be stored, loaded, selected, passed and copied, and keeps its bits.
; arg: 1
; expect: 0 0xc0000000 0x4000 7   0 0 0 0x40008000   0 0x3ff00000 0 0   0 0x80000000 0x3fff 9
target datalayout = "e-i64:64-G1"
target triple = "spir64"

%record = type { i8, x86_fp80, i32 }
@table = addrspace(2) constant [2 x %record] [
  %record { i8 1, x86_fp80 0xK3FFF8000000000000000, i32 9 },
  %record { i8 2, x86_fp80 0xK4000C000000000000000, i32 7 }]

define internal spir_func fp128 @choose(i1 %first, fp128 %x, fp128 %y) noinline {
  %r = select nnan i1 %first, fp128 %x, fp128 %y
  ret fp128 %r
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
entry:
  %copy = alloca %record
  %at = getelementptr %record, ptr addrspace(2) @table, i32 %one
  %whole = load %record, ptr addrspace(2) %at
  store %record %whole, ptr %copy
  %field = getelementptr %record, ptr %copy, i32 0, i32 1
  %three = load x86_fp80, ptr %field
  %seven = extractvalue %record %whole, 2
  store x86_fp80 %three, ptr addrspace(1) %out
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %seven, ptr addrspace(1) %out3
  %yes = icmp eq i32 %one, 1
  %quad = call nnan spir_func fp128 @choose(i1 %yes, fp128 0xL00000000000000004000800000000000, fp128 0xL00000000000000000000000000000000)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store fp128 %quad, ptr addrspace(1) %out4
  br i1 %yes, label %then, label %join
then:
  br label %join
join:
  %pair = phi nnan ppc_fp128 [ 0xM3FF00000000000000000000000000000, %then ], [ poison, %entry ]
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store ppc_fp128 %pair, ptr addrspace(1) %out8
  %first = load %record, ptr addrspace(2) @table
  %unit = extractvalue %record %first, 1
  %bits = bitcast x86_fp80 %unit to i80
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store i80 %bits, ptr addrspace(1) %out12
  %nine = extractvalue %record %first, 2
  %out15 = getelementptr i32, ptr addrspace(1) %out, i32 15
  store i32 %nine, ptr addrspace(1) %out15
  ret void
}
