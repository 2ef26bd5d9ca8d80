; Funnel shifts, rotations and saturating shifts of <2 x i16>, by zero and by the width too.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 4
; arg: buffer -32477 -32477 -32477 -32477 -32477 3 -3 1
; arg: buffer 32476 32476 32476 32476 32476 32476 32476 32476
; arg: buffer 0 1 15 16 21 2 2 -1
; expect: -32477 582 32476 -16530 -32477 583 -32477 -16239 2331 2331 28635 28635 -32477 -32768 -32477 -1
; expect: -16530 -32477 582 32476 -16239 -32477 583 -32477 2331 2331 28635 28635 -32768 -32477 -1 -32477
; expect: 9327 13 7158 -8265 9328 12 7177 -16384 2331 27 28635 28635 -32768 12 -1 12
; expect: -11 -16530 24503 2 -9 -32768 32767 2 -21 11 -20517 12251 -12 32767 -1 -32768
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.fshr.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.sshl.sat.v2i16(<2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.ushl.sat.v2i16(<2 x i16>, <2 x i16>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %zs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load <2 x i32>, ptr addrspace(1) %x.at, align 4
  %x = trunc <2 x i32> %x.word to <2 x i16>
  %y.at = getelementptr [2 x i32], ptr addrspace(1) %ys, i64 %id
  %y.word = load <2 x i32>, ptr addrspace(1) %y.at, align 4
  %y = trunc <2 x i32> %y.word to <2 x i16>
  %z.at = getelementptr [2 x i32], ptr addrspace(1) %zs, i64 %id
  %z.word = load <2 x i32>, ptr addrspace(1) %z.at, align 4
  %z = trunc <2 x i32> %z.word to <2 x i16>
  %row = getelementptr [16 x i32], ptr addrspace(1) %out, i64 %id
  %fshl = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %x, <2 x i16> %y, <2 x i16> %z)
  %fshl.wide = sext <2 x i16> %fshl to <2 x i32>
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <2 x i32> %fshl.wide, ptr addrspace(1) %out0, align 4
  %fshr = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> %x, <2 x i16> %y, <2 x i16> %z)
  %fshr.wide = sext <2 x i16> %fshr to <2 x i32>
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store <2 x i32> %fshr.wide, ptr addrspace(1) %out2, align 4
  %fshl.2 = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %x, <2 x i16> %x, <2 x i16> %z)
  %fshl.2.wide = sext <2 x i16> %fshl.2 to <2 x i32>
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x i32> %fshl.2.wide, ptr addrspace(1) %out4, align 4
  %fshr.2 = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> %x, <2 x i16> %x, <2 x i16> %z)
  %fshr.2.wide = sext <2 x i16> %fshr.2 to <2 x i32>
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <2 x i32> %fshr.2.wide, ptr addrspace(1) %out6, align 4
  %fshl.3 = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %x, <2 x i16> %y, <2 x i16> splat (i16 19))
  %fshl.3.wide = sext <2 x i16> %fshl.3 to <2 x i32>
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store <2 x i32> %fshl.3.wide, ptr addrspace(1) %out8, align 4
  %fshr.3 = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> %x, <2 x i16> %y, <2 x i16> splat (i16 19))
  %fshr.3.wide = sext <2 x i16> %fshr.3 to <2 x i32>
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <2 x i32> %fshr.3.wide, ptr addrspace(1) %out10, align 4
  %amount = urem <2 x i16> %z, splat (i16 16)
  %sshl.sat = call <2 x i16> @llvm.sshl.sat.v2i16(<2 x i16> %x, <2 x i16> %amount)
  %sshl.sat.wide = sext <2 x i16> %sshl.sat to <2 x i32>
  %out12 = getelementptr i32, ptr addrspace(1) %row, i64 12
  store <2 x i32> %sshl.sat.wide, ptr addrspace(1) %out12, align 4
  %ushl.sat = call <2 x i16> @llvm.ushl.sat.v2i16(<2 x i16> %x, <2 x i16> %amount)
  %ushl.sat.wide = sext <2 x i16> %ushl.sat to <2 x i32>
  %out14 = getelementptr i32, ptr addrspace(1) %row, i64 14
  store <2 x i32> %ushl.sat.wide, ptr addrspace(1) %out14, align 4
  ret void
}
