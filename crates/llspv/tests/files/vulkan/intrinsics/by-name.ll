; Intrinsics that clang's headers do without. A product of 3 x 2 and 2 x 1 takes columns in turn.
; expect: f32 ~1e-6 5  -1 -2  i32 -5  f32 1 4 2 5 3 6  50 70 90  3 -5 8
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%results = type <{ float, [2 x float], i32, [6 x float], [3 x float], [3 x float] }>
%buffer = type target("spirv.VulkanBuffer", [0 x %results], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  %distance = call float @llvm.spv.distance(<2 x float> <float 1.0, float 2.0>, <2 x float> <float 4.0, float 6.0>)
  store float %distance, ptr addrspace(11) %out
  %facing = call <2 x float> @llvm.spv.faceforward(<2 x float> <float 1.0, float 2.0>, <2 x float> splat (float 1.0), <2 x float> splat (float 1.0))
  %at.4 = getelementptr i8, ptr addrspace(11) %out, i32 4
  store <2 x float> %facing, ptr addrspace(11) %at.4, align 4
  %dot = call i32 @llvm.spv.sdot(<2 x i32> <i32 1, i32 -2>, <2 x i32> <i32 3, i32 4>)
  %at.12 = getelementptr i8, ptr addrspace(11) %out, i32 12
  store i32 %dot, ptr addrspace(11) %at.12

  %transposed = call <6 x float> @llvm.matrix.transpose(<6 x float> <float 1.0, float 2.0, float 3.0, float 4.0, float 5.0, float 6.0>, i32 3, i32 2)
  %at.16 = getelementptr i8, ptr addrspace(11) %out, i32 16
  store <6 x float> %transposed, ptr addrspace(11) %at.16, align 4
  %product = call <3 x float> @llvm.matrix.multiply(<6 x float> <float 1.0, float 2.0, float 3.0, float 4.0, float 5.0, float 6.0>, <2 x float> splat (float 10.0), i32 3, i32 2, i32 1)
  %at.40 = getelementptr i8, ptr addrspace(11) %out, i32 40
  store <3 x float> %product, ptr addrspace(11) %at.40, align 4

  ; The slope of 3 x - 5 y is the same for each thread.
  %x = call i32 @llvm.spv.thread.id.in.group(i32 0)
  %y = call i32 @llvm.spv.thread.id.in.group(i32 1)
  %x.3 = mul i32 %x, 3
  %y.5 = mul i32 %y, 5
  %difference = sub i32 %x.3, %y.5
  %height = sitofp i32 %difference to float
  %across = call float @llvm.spv.ddx(float %height)
  %at.52 = getelementptr i8, ptr addrspace(11) %out, i32 52
  store float %across, ptr addrspace(11) %at.52
  %down = call float @llvm.spv.ddy(float %height)
  %at.56 = getelementptr i8, ptr addrspace(11) %out, i32 56
  store float %down, ptr addrspace(11) %at.56
  %width = call float @llvm.spv.fwidth(float %height)
  %at.60 = getelementptr i8, ptr addrspace(11) %out, i32 60
  store float %width, ptr addrspace(11) %at.60
  ret void
}
