; A texel of a buffer is loaded and stored by its index, with no pointer.
; arg: image1d_buffer 2 rgba i32 -7 1 2 3
; expect-arg: 1 -7 1 2 3 -14 2 4 6
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%buffer = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 21)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %first = call <4 x i32> @llvm.spv.resource.load.typedbuffer(%buffer %buffer, i32 0)
  %doubled = add <4 x i32> %first, %first
  call void @llvm.spv.resource.store.typedbuffer(%buffer %buffer, i32 1, <4 x i32> %doubled)
  ret void
}
