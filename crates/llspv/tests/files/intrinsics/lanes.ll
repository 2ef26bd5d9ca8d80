; Moving and numbering lanes.
; Each work item takes its operands from the buffers and writes one row of results.
; global: 1
; arg: buffer 1 2 3 4
; arg: buffer 5 6 7 8
; expect: 4 3 2 1 3 4 3 4 7 8 1 5 2 6 3 7 4 8 1 3 2 4 0 1 2 3 1 1 0 0 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32>)
declare <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32>, i64)
declare <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32>, <2 x i32>, i64)
declare <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32>, <4 x i32>)
declare { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32>)
declare <4 x i32> @llvm.stepvector.v4i32()
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [4 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load <4 x i32>, ptr addrspace(1) %x.at, align 4
  %y.at = getelementptr [4 x i32], ptr addrspace(1) %ys, i64 %id
  %y = load <4 x i32>, ptr addrspace(1) %y.at, align 4
  %row = getelementptr [34 x i32], ptr addrspace(1) %out, i64 %id
  %vector.reverse = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %x)
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store <4 x i32> %vector.reverse, ptr addrspace(1) %out0, align 4
  %vector.extract = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %x, i64 2)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store <2 x i32> %vector.extract, ptr addrspace(1) %out4, align 4
  %vector.insert = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %y, <2 x i32> %vector.extract, i64 0)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store <4 x i32> %vector.insert, ptr addrspace(1) %out6, align 4
  %vector.interleave2 = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %x, <4 x i32> %y)
  %out10 = getelementptr i32, ptr addrspace(1) %row, i64 10
  store <8 x i32> %vector.interleave2, ptr addrspace(1) %out10, align 4
  %vector.deinterleave2 = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32> %x)
  %vector.deinterleave2.f0 = extractvalue { <2 x i32>, <2 x i32> } %vector.deinterleave2, 0
  %out18 = getelementptr i32, ptr addrspace(1) %row, i64 18
  store <2 x i32> %vector.deinterleave2.f0, ptr addrspace(1) %out18, align 4
  %vector.deinterleave2.f1 = extractvalue { <2 x i32>, <2 x i32> } %vector.deinterleave2, 1
  %out20 = getelementptr i32, ptr addrspace(1) %row, i64 20
  store <2 x i32> %vector.deinterleave2.f1, ptr addrspace(1) %out20, align 4
  %stepvector = call <4 x i32> @llvm.stepvector.v4i32()
  %out22 = getelementptr i32, ptr addrspace(1) %row, i64 22
  store <4 x i32> %stepvector, ptr addrspace(1) %out22, align 4
  %base = extractelement <4 x i32> %y, i32 0
  %get.active.lane.mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %base, i32 7)
  %get.active.lane.mask.wide = zext <4 x i1> %get.active.lane.mask to <4 x i32>
  %out26 = getelementptr i32, ptr addrspace(1) %row, i64 26
  store <4 x i32> %get.active.lane.mask.wide, ptr addrspace(1) %out26, align 4
  %get.active.lane.mask.2 = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %base, i32 2)
  %get.active.lane.mask.2.wide = zext <4 x i1> %get.active.lane.mask.2 to <4 x i32>
  %out30 = getelementptr i32, ptr addrspace(1) %row, i64 30
  store <4 x i32> %get.active.lane.mask.2.wide, ptr addrspace(1) %out30, align 4
  ret void
}
