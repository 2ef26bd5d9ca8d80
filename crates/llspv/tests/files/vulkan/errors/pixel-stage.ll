; error: pixel shaders are not supported
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" "hlsl.numthreads"="1,1,1" }
