@reg = linkonce_odr global <32 x float> zeroinitializer #0
@__spirv_BuiltInGlobalHWThreadIDINTEL = external addrspace(1) constant i32 #2
declare <1 x float> @llvm.genx.rdregionf.v1f32.v32f32(<32 x float>, i32) "VCFunction"
declare spir_func <32 x float> @_Z23__spirv_ocl_native_sqrtDv32_f(<32 x float>)

define spir_kernel void @k(ptr addrspace(1) "VCArgumentIOKind"="0" %out) #1 {
  %id = load i32, ptr addrspace(1) @__spirv_BuiltInGlobalHWThreadIDINTEL
  %x = load <32 x float>, ptr @reg
  %root = call spir_func <32 x float> @_Z23__spirv_ocl_native_sqrtDv32_f(<32 x float> %x)
  %one = call <1 x float> @llvm.genx.rdregionf.v1f32.v32f32(<32 x float> %root, i32 %id)
  store <1 x float> %one, ptr addrspace(1) %out
  store float 1.0, ptr getelementptr (i8, ptr @reg, i64 4)
  ret void
}
attributes #0 = { "VCGlobalVariable" "VCVolatile" "VCByteOffset"="192" }
attributes #2 = { "VCGlobalVariable" }
attributes #1 = { "VCFunction" "VCSLMSize"="1024" "VCNamedBarrierCount"="2"
                  "VCFloatControl"="144" }
