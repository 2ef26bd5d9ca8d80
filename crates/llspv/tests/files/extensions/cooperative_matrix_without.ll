; error: OpTypeCooperativeMatrixKHR needs the extension SPV_KHR_cooperative_matrix
target triple = "spir64-unknown-unknown"

define spir_func void @f(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %c) {
  ret void
}
