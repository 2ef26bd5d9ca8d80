; Reductions of <7 x i24>.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 2
; arg: buffer 3 -7 127 -128 5 9 11 -1 -3 -5 -9 -17 -33 -65
; expect: 20 0x127280 0 -1 2 -128 127 3 -7
; expect: -133 0xffb4e269 -127 -1 -127 -65 -1 -65 -1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i24 @llvm.vector.reduce.add.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.mul.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.and.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.or.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.xor.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.smin.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.smax.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.umin.v7i24(<7 x i24>)
declare i24 @llvm.vector.reduce.umax.v7i24(<7 x i24>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [7 x i32], ptr addrspace(1) %xs, i64 %id
  %x.word = load <7 x i32>, ptr addrspace(1) %x.at, align 4
  %x = trunc <7 x i32> %x.word to <7 x i24>
  %row = getelementptr [9 x i32], ptr addrspace(1) %out, i64 %id
  %vector.reduce.add = call i24 @llvm.vector.reduce.add.v7i24(<7 x i24> %x)
  %vector.reduce.add.wide = sext i24 %vector.reduce.add to i32
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store i32 %vector.reduce.add.wide, ptr addrspace(1) %out0, align 4
  %vector.reduce.mul = call i24 @llvm.vector.reduce.mul.v7i24(<7 x i24> %x)
  %vector.reduce.mul.wide = sext i24 %vector.reduce.mul to i32
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store i32 %vector.reduce.mul.wide, ptr addrspace(1) %out1, align 4
  %vector.reduce.and = call i24 @llvm.vector.reduce.and.v7i24(<7 x i24> %x)
  %vector.reduce.and.wide = sext i24 %vector.reduce.and to i32
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store i32 %vector.reduce.and.wide, ptr addrspace(1) %out2, align 4
  %vector.reduce.or = call i24 @llvm.vector.reduce.or.v7i24(<7 x i24> %x)
  %vector.reduce.or.wide = sext i24 %vector.reduce.or to i32
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %vector.reduce.or.wide, ptr addrspace(1) %out3, align 4
  %vector.reduce.xor = call i24 @llvm.vector.reduce.xor.v7i24(<7 x i24> %x)
  %vector.reduce.xor.wide = sext i24 %vector.reduce.xor to i32
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store i32 %vector.reduce.xor.wide, ptr addrspace(1) %out4, align 4
  %vector.reduce.smin = call i24 @llvm.vector.reduce.smin.v7i24(<7 x i24> %x)
  %vector.reduce.smin.wide = sext i24 %vector.reduce.smin to i32
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store i32 %vector.reduce.smin.wide, ptr addrspace(1) %out5, align 4
  %vector.reduce.smax = call i24 @llvm.vector.reduce.smax.v7i24(<7 x i24> %x)
  %vector.reduce.smax.wide = sext i24 %vector.reduce.smax to i32
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %vector.reduce.smax.wide, ptr addrspace(1) %out6, align 4
  %vector.reduce.umin = call i24 @llvm.vector.reduce.umin.v7i24(<7 x i24> %x)
  %vector.reduce.umin.wide = sext i24 %vector.reduce.umin to i32
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store i32 %vector.reduce.umin.wide, ptr addrspace(1) %out7, align 4
  %vector.reduce.umax = call i24 @llvm.vector.reduce.umax.v7i24(<7 x i24> %x)
  %vector.reduce.umax.wide = sext i24 %vector.reduce.umax to i32
  %out8 = getelementptr i32, ptr addrspace(1) %row, i64 8
  store i32 %vector.reduce.umax.wide, ptr addrspace(1) %out8, align 4
  ret void
}
