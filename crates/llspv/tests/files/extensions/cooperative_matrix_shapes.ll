; flags: --spirv-ext=+SPV_KHR_cooperative_matrix
; error: OpCooperativeMatrixMulAddKHR cannot have these arguments and result
target triple = "spir64-unknown-unknown"

%A = type target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0)
%C = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)

declare spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A, %A, %C)

define spir_func %C @square(%A %a, %C %c) {
  %result = call spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A %a, %A %a, %C %c)
  ret %C %result
}
