; Unmangled, MSVC and templated names, and SYCL's wrappers.
; check: OpGroupAsyncCopy
; arg: buffer f32 1 2 3 4
; arg: -9.0
; expect: f32 9 3 -9 81 3 4
target triple = "spir64"

%half = type { float }
%wrapper = type { %half }

@shared = internal addrspace(3) global [2 x <2 x float>] undef

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, float %x) {
  %argument = alloca %wrapper
  %result = alloca %wrapper
  %event = alloca target("spirv.Event")
  %size = call spir_func float @__spirv_ocl_fabs(float %x)
  %root = call spir_func float @"?__spirv_ocl_sqrt@@YAMM@Z"(float %size)
  %least = call spir_func float @_Z16__spirv_ocl_fminIfET_S0_S0_(float %x, float %root)
  store float %x, ptr %argument
  call spir_func void @_Z12__spirv_FMulI7wrapperET_S1_S1_(ptr sret(%wrapper) %result, ptr byval(%wrapper) %argument, ptr byval(%wrapper) %argument)
  %square = load float, ptr %result
  %v0 = insertelement <4 x float> poison, float %size, i32 0
  %v1 = insertelement <4 x float> %v0, float %root, i32 1
  %v2 = insertelement <4 x float> %v1, float %least, i32 2
  %v3 = insertelement <4 x float> %v2, float %square, i32 3
  store <4 x float> %v3, ptr addrspace(1) %out

  ; Only the name says that an element is a `float2`.
  %copy = call spir_func target("spirv.Event") @"?__spirv_GroupAsyncCopy@@YAPEAXHPEAU?$_AS@$02T?$__vector@M$01@__clang@@@__clang@@PEAU?$_AS@$00T?$__vector@M$01@__clang@@@__clang@@_K2PEAX@Z"(i32 2, ptr addrspace(3) @shared, ptr addrspace(1) %in, i64 2, i64 1, target("spirv.Event") zeroinitializer)
  store target("spirv.Event") %copy, ptr %event
  call spir_func void @__spirv_GroupWaitEvents(i32 2, i32 1, ptr %event)
  %last = load <2 x float>, ptr addrspace(3) getelementptr ([2 x <2 x float>], ptr addrspace(3) @shared, i32 0, i32 1)
  %out4 = getelementptr float, ptr addrspace(1) %out, i32 4
  store <2 x float> %last, ptr addrspace(1) %out4
  ret void
}

declare spir_func float @__spirv_ocl_fabs(float)
declare spir_func float @"?__spirv_ocl_sqrt@@YAMM@Z"(float)
declare spir_func float @_Z16__spirv_ocl_fminIfET_S0_S0_(float, float)
declare spir_func void @_Z12__spirv_FMulI7wrapperET_S1_S1_(ptr sret(%wrapper), ptr byval(%wrapper), ptr byval(%wrapper))
declare spir_func target("spirv.Event") @"?__spirv_GroupAsyncCopy@@YAPEAXHPEAU?$_AS@$02T?$__vector@M$01@__clang@@@__clang@@PEAU?$_AS@$00T?$__vector@M$01@__clang@@@__clang@@_K2PEAX@Z"(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
declare spir_func void @__spirv_GroupWaitEvents(i32, i32, ptr)
