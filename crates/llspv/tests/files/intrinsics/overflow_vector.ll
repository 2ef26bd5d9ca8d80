; Arithmetic with overflow on <2 x i16>, at both ends of the signed and the unsigned range.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 5
; arg: buffer 0 32767 -32768 -32768 -1 0 256 -256 5 257
; arg: buffer 0 1 1 -1 -1 -32768 128 128 -3 255
; expect: 0 -32768 0 1 0 32766 0 0 0 32767 0 0 0 -32768 0 0 0 32766 0 0 0 32767 0 0
; expect: -32767 32767 0 1 32767 -32767 1 0 -32768 -32768 0 1 -32767 32767 0 1 32767 -32767 0 1 -32768 -32768 0 1
; expect: -2 -32768 0 0 0 -32768 0 1 1 0 0 0 -2 -32768 1 0 0 -32768 0 1 1 0 1 0
; expect: 384 -128 0 0 128 -384 0 0 -32768 -32768 1 0 384 -128 0 0 128 -384 0 0 -32768 -32768 0 1
; expect: 2 512 0 0 8 2 0 0 -15 -1 0 1 2 512 1 0 8 2 1 0 -15 -1 1 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare { <2 x i16>, <2 x i1> } @llvm.sadd.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare { <2 x i16>, <2 x i1> } @llvm.ssub.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare { <2 x i16>, <2 x i1> } @llvm.uadd.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare { <2 x i16>, <2 x i1> } @llvm.usub.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare { <2 x i16>, <2 x i1> } @llvm.umul.with.overflow.v2i16(<2 x i16>, <2 x i16>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load <2 x i32>, ptr addrspace(1) %x.at, align 4
  %x = trunc <2 x i32> %x.word to <2 x i16>
  %y.at = getelementptr [2 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load <2 x i32>, ptr addrspace(1) %y.at, align 4
  %y = trunc <2 x i32> %y.word to <2 x i16>
  %row = getelementptr [24 x i32], ptr addrspace(1) %out, i64 %id
  %sadd.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.sadd.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %sadd.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %sadd.with.overflow, 0
  %sadd.with.overflow.f0.wide = sext <2 x i16> %sadd.with.overflow.f0 to <2 x i32>
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <2 x i32> %sadd.with.overflow.f0.wide, ptr addrspace(1) %out0, align 4
  %sadd.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %sadd.with.overflow, 1
  %sadd.with.overflow.f1.wide = zext <2 x i1> %sadd.with.overflow.f1 to <2 x i32>
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store <2 x i32> %sadd.with.overflow.f1.wide, ptr addrspace(1) %out2, align 4
  %ssub.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.ssub.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %ssub.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %ssub.with.overflow, 0
  %ssub.with.overflow.f0.wide = sext <2 x i16> %ssub.with.overflow.f0 to <2 x i32>
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x i32> %ssub.with.overflow.f0.wide, ptr addrspace(1) %out4, align 4
  %ssub.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %ssub.with.overflow, 1
  %ssub.with.overflow.f1.wide = zext <2 x i1> %ssub.with.overflow.f1 to <2 x i32>
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <2 x i32> %ssub.with.overflow.f1.wide, ptr addrspace(1) %out6, align 4
  %smul.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %smul.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %smul.with.overflow, 0
  %smul.with.overflow.f0.wide = sext <2 x i16> %smul.with.overflow.f0 to <2 x i32>
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store <2 x i32> %smul.with.overflow.f0.wide, ptr addrspace(1) %out8, align 4
  %smul.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %smul.with.overflow, 1
  %smul.with.overflow.f1.wide = zext <2 x i1> %smul.with.overflow.f1 to <2 x i32>
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <2 x i32> %smul.with.overflow.f1.wide, ptr addrspace(1) %out10, align 4
  %uadd.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.uadd.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %uadd.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %uadd.with.overflow, 0
  %uadd.with.overflow.f0.wide = sext <2 x i16> %uadd.with.overflow.f0 to <2 x i32>
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store <2 x i32> %uadd.with.overflow.f0.wide, ptr addrspace(1) %out12, align 4
  %uadd.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %uadd.with.overflow, 1
  %uadd.with.overflow.f1.wide = zext <2 x i1> %uadd.with.overflow.f1 to <2 x i32>
  %out14 = getelementptr i32, ptr addrspace(1) %row, i64 14
  store <2 x i32> %uadd.with.overflow.f1.wide, ptr addrspace(1) %out14, align 4
  %usub.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.usub.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %usub.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %usub.with.overflow, 0
  %usub.with.overflow.f0.wide = sext <2 x i16> %usub.with.overflow.f0 to <2 x i32>
  %out16 = getelementptr i32, ptr addrspace(1) %row, i64 16
  store <2 x i32> %usub.with.overflow.f0.wide, ptr addrspace(1) %out16, align 4
  %usub.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %usub.with.overflow, 1
  %usub.with.overflow.f1.wide = zext <2 x i1> %usub.with.overflow.f1 to <2 x i32>
  %out18 = getelementptr i32, ptr addrspace(1) %row, i64 18
  store <2 x i32> %usub.with.overflow.f1.wide, ptr addrspace(1) %out18, align 4
  %umul.with.overflow = call { <2 x i16>, <2 x i1> } @llvm.umul.with.overflow.v2i16(<2 x i16> %x, <2 x i16> %y)
  %umul.with.overflow.f0 = extractvalue { <2 x i16>, <2 x i1> } %umul.with.overflow, 0
  %umul.with.overflow.f0.wide = sext <2 x i16> %umul.with.overflow.f0 to <2 x i32>
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store <2 x i32> %umul.with.overflow.f0.wide, ptr addrspace(1) %out20, align 4
  %umul.with.overflow.f1 = extractvalue { <2 x i16>, <2 x i1> } %umul.with.overflow, 1
  %umul.with.overflow.f1.wide = zext <2 x i1> %umul.with.overflow.f1 to <2 x i32>
  %out22 = getelementptr i32, ptr addrspace(1) %row, i64 22
  store <2 x i32> %umul.with.overflow.f1.wide, ptr addrspace(1) %out22, align 4
  ret void
}
