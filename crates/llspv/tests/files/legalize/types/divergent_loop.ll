; Work items go round a different number of times, with wide integers that swap and six lanes.
; global: 16
; expect: 0x4 0xe4499a64 0x4a7a0341 0x6ce87e9c 0xcbb25a58 0x8 0xb920650f 0xe5456e5c
;   0xfdabe4ee 0xe84ede26 0xb 0x7a1d2b8a 0x2496135f 0x5a4c3cfd 0x2c472be5 0x11
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %last = urem i64 %id, 5
  %wide = zext i64 %id to i128
  %divisor = add i128 %wide, 2
  %factor = add i128 %wide, 3
  %seed = mul i128 %factor, 335812727670730322211
  %word = trunc i64 %id to i32
  %start = insertelement <6 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>, i32 %word, i32 0
  br label %loop
loop:
  %round = phi i64 [ 0, %entry ], [ %after, %loop ]
  %a = phi i128 [ 1, %entry ], [ %b, %loop ]
  %b = phi i128 [ %seed, %entry ], [ %next, %loop ]
  %lanes = phi <6 x i32> [ %start, %entry ], [ %sums, %loop ]
  %product = mul i128 %a, %b
  %quotient = udiv i128 %b, %divisor
  %next = add i128 %product, %quotient
  %rotated = shufflevector <6 x i32> %lanes, <6 x i32> poison, <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 0>
  %sums = add <6 x i32> %lanes, %rotated
  %after = add i64 %round, 1
  %again = icmp ult i64 %round, %last
  br i1 %again, label %loop, label %end
end:
  %high = lshr i128 %next, 70
  %bits = trunc i128 %high to i32
  %lane = extractelement <6 x i32> %sums, i32 5
  %result = xor i32 %bits, %lane
  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
