declare target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1), i32, i32, i32, i32, i32, i64, i32)
declare target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 1) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64, i32)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CooperativeMatrixConstructCheckedINTEL(i32, i32, i32, i32, float)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0), target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 1), target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), i64)
declare i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2))
declare <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), i64)
declare void @__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1), i32, i32, target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2), i32, i32, i32, i64, i32)
declare void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1N4sycl8bfloat16Ejjjjm(ptr addrspace(1), i32, i32, i32, i32, i64)

define spir_kernel void @k(ptr addrspace(1) %p, i32 %x, i32 %y, i32 %h, i32 %w, i64 %stride) "sycl-module-id"="k.cpp" {
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1N4sycl8bfloat16Ejjjjm(ptr addrspace(1) %p, i32 %h, i32 %w, i32 1, i32 0, i64 %stride)
  %a = call target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %p, i32 %x, i32 %y, i32 0, i32 %h, i32 %w, i64 %stride, i32 0)
  %b = call target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 1) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i32 2, i64 %stride, i32 0)
  %c = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CooperativeMatrixConstructCheckedINTEL(i32 %x, i32 %y, i32 %h, i32 %w, float 1.0)
  %d = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) @__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) %a, target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 1) %b, target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %c, i64 64)
  %length = call i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %d)
  %place = call <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %d, i64 %length)
  call void @__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1) %p, i32 %x, i32 %y, target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2) %d, i32 1, i32 %h, i32 %w, i64 %stride, i32 0)
  ret void
}
