; Checked as text, since running it takes matrix hardware.
; flags: --spirv-ext=+SPV_KHR_cooperative_matrix
; check: OpTypeCooperativeMatrixKHR %half %uint_3 %uint_8 %uint_16 %uint_0
; check: %a = OpCooperativeMatrixLoadKHR [..] %in %uint_0 %ulong_16
; check: %b = OpCooperativeMatrixLoadKHR [..] %in %uint_1 %ulong_16 Aligned 32
; check: %zero = OpCompositeConstruct
; check: %c = OpCooperativeMatrixMulAddKHR [..] %a %b %zero
; check: %scaled = OpMatrixTimesScalar [..] %c %float_2
; check: OpCooperativeMatrixLengthKHR %uint
; check: %component = OpAccessChain %_ptr_Function_float %place
; check: %whole = OpConvertFToS
; check: OpCooperativeMatrixStoreKHR [..] %whole %uint_0 %ulong_8
; check-count: 1 FPRoundingMode RTZ
target triple = "spir64-unknown-unknown"

%A = type target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0)
%B = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 8, 1)
%C = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)
%I = type target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2)

declare spir_func %A @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1Dhim(ptr addrspace(1), i32, i64)
declare spir_func %B @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1Dhimii(ptr addrspace(1), i32, i64, i32, i32)
declare spir_func %C @_Z26__spirv_CompositeConstructIEEE32(float)
declare spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A, %B, %C)
declare spir_func %C @__spirv_MatrixTimesScalar(%C, float)
declare spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%C)
declare spir_func ptr @__spirv_AccessChain(ptr, i32)
declare spir_func %I @__spirv_ConvertFToS_rtz(%C)
declare spir_func void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), %I, i32, i64)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %place = alloca %C
  %a = call spir_func %A @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1Dhim(ptr addrspace(1) %in, i32 0, i64 16)
  %b = call spir_func %B @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1Dhimii(ptr addrspace(1) %in, i32 1, i64 16, i32 2, i32 32)
  %zero = call spir_func %C @_Z26__spirv_CompositeConstructIEEE32(float 0.0)
  %c = call spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A %a, %B %b, %C %zero)
  %scaled = call spir_func %C @__spirv_MatrixTimesScalar(%C %c, float 2.0)
  store %C %scaled, ptr %place
  %length = call spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%C %scaled)
  %last = sub i32 %length, 1
  %component = call spir_func ptr @__spirv_AccessChain(ptr %place, i32 %last)
  store float 1.0, ptr %component
  %changed = load %C, ptr %place
  %whole = call spir_func %I @__spirv_ConvertFToS_rtz(%C %changed)
  call spir_func void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %out, %I %whole, i32 0, i64 8)
  ret void
}
