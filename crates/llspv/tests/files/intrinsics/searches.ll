; The first and the last enabled lane, and the lanes that are in a set, as the vectoriser uses them.
; arg: 10 20 30 40
; arg: 1 2 3 4
; arg: 0 1 1 0
; expect: 1
; expect: 4
; expect: 3
; expect: 3 0
; expect: 30
; expect: -1
; expect: 1
; expect: 0 1 0 0
; expect: 20 30 3 4
; expect: 40 1 0 0 0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %v, <4 x i32> %w, <4 x i32> %flags) {
  %m = icmp ne <4 x i32> %flags, zeroinitializer
  %v5 = shufflevector <4 x i32> %v, <4 x i32> %w, <5 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4>
  %f5 = shufflevector <4 x i32> %flags, <4 x i32> poison, <5 x i32> <i32 0, i32 3, i32 3, i32 1, i32 2>
  %m5 = icmp ne <5 x i32> %f5, zeroinitializer
  %none = icmp eq <4 x i32> %v, %w
  %first = call i32 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 true)
  store i32 %first, ptr addrspace(1) %out, align 4
  %missing = call i32 @llvm.experimental.cttz.elts(<4 x i1> %none, i1 false)
  %missing.at = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %missing, ptr addrspace(1) %missing.at, align 4
  %of_five = call i8 @llvm.experimental.cttz.elts(<5 x i1> %m5, i1 false)
  %of_five.word = zext i8 %of_five to i32
  %of_five.at = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %of_five.word, ptr addrspace(1) %of_five.at, align 4
  %of_numbers = call i64 @llvm.experimental.cttz.elts(<5 x i32> %f5, i1 false)
  %of_numbers.at = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i64 %of_numbers, ptr addrspace(1) %of_numbers.at, align 4
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %v, <4 x i1> %m, i32 -1)
  %last.at = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %last, ptr addrspace(1) %last.at, align 4
  %fallback = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %v, <4 x i1> %none, i32 -1)
  %fallback.at = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %fallback, ptr addrspace(1) %fallback.at, align 4
  %last_of_five = call i32 @llvm.experimental.vector.extract.last.active(<5 x i32> %v5, <5 x i1> %m5, i32 -1)
  %last_of_five.at = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %last_of_five, ptr addrspace(1) %last_of_five.at, align 4
  %matches = call <4 x i1> @llvm.experimental.vector.match(<4 x i32> %v, <3 x i32> <i32 40, i32 7, i32 20>, <4 x i1> %m)
  %matches.word = zext <4 x i1> %matches to <4 x i32>
  %matches.at = getelementptr i32, ptr addrspace(1) %out, i64 8
  store <4 x i32> %matches.word, ptr addrspace(1) %matches.at, align 4
  %compressed = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %v, <4 x i1> %m, <4 x i32> %w)
  %compressed.at = getelementptr i32, ptr addrspace(1) %out, i64 12
  store <4 x i32> %compressed, ptr addrspace(1) %compressed.at, align 4
  %compressed_five = call <5 x i32> @llvm.experimental.vector.compress(<5 x i32> %v5, <5 x i1> %m5, <5 x i32> zeroinitializer)
  %compressed_five.at = getelementptr i32, ptr addrspace(1) %out, i64 16
  store <5 x i32> %compressed_five, ptr addrspace(1) %compressed_five.at, align 4
  ret void
}
