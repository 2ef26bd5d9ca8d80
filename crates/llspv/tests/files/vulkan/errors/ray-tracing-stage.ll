; error: raygeneration shaders are not supported
; error: @main
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-library"

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.shader"="raygeneration" "hlsl.numthreads"="1,1,1" }
