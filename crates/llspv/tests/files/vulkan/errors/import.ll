; error: `elsewhere` is not supported in a shader
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

declare void @elsewhere()

define void @main() #0 {
  call void @elsewhere()
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
