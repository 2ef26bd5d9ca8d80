; warning: unknown builtin `__spirv_ocl_acso` stays an import
; warning: did you mean `__spirv_ocl_acos`?
; warning: did you mean `__spirv_ConvertFToU_Ruint_sat`?
; warning: did you mean `__spirv_BuiltInWorkDim`?
; warning: Decoration CacheControlLoadINTEL is left out: it needs `--spirv-ext=+SPV_INTEL_cache_controls`
; warning: Decoration NoSignedWrap is left out: it cannot apply here
; warning: ExecutionMode ContractionOff is left out: this is no kernel
; warning: asks for Physical64 GLSL450, but kernels for this triple have Physical64 OpenCL
; imports: _Z16__spirv_ocl_acsof __spirv_ConvertFtoU_Ruint_sat _Z4minef
target triple = "spir64"

@__spirv_BuiltInWorkDims = external addrspace(1) constant i32

define spir_func i32 @f(float %x, ptr addrspace(1) %p) {
  %a = call spir_func float @_Z16__spirv_ocl_acsof(float %x)
  %b = call spir_func float @_Z4minef(float %a)
  %c = call spir_func i32 @__spirv_ConvertFtoU_Ruint_sat(float %b)
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %c, !spirv.Decorations !{!{i32 6442, i32 0, i32 1}}
  %d = load i32, ptr addrspace(1) %q, !spirv.Decorations !{!{i32 4469}}
  ret i32 %d
}

declare spir_func float @_Z16__spirv_ocl_acsof(float)
declare spir_func float @_Z4minef(float)
declare spir_func i32 @__spirv_ConvertFtoU_Ruint_sat(float)

!spirv.ExecutionMode = !{!0}
!spirv.MemoryModel = !{!1}
!0 = !{ptr @f, i32 31}
!1 = !{i32 2, i32 1}
