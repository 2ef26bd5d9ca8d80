; The block's literal is its size, its alignment, the place of its function and what it captures.
; Intel's runtime finds the kernels of blocks only by the names that clang gives them.
; build: -cl-std=CL2.0
; check: OpGetDefaultQueue
; check: OpBuildNDRange
; check: OpEnqueueKernel
; check: OpEnqueueKernel
; check: OpEnqueueKernel
; check: OpEnqueueMarker
; check: OpGetKernelWorkGroupSize
; check: OpGetKernelPreferredWorkGroupSizeMultiple
; arg: 100
; arg: queue
; expect: 0 0 0 1 1  100 101 102  7  3 4
target triple = "spir64-unknown-unknown"

%range = type { i32, [3 x i64], [3 x i64], [3 x i64] }
%literal = type { i32, i32, ptr addrspace(4), ptr addrspace(1), i32 }

define spir_kernel void @k(ptr addrspace(1) %out, i32 %base) {
  %three = alloca %range
  %one = alloca %range
  %literal = alloca %literal
  %size = alloca i64
  %event = alloca target("spirv.DeviceEvent")
  %marker = alloca target("spirv.DeviceEvent")
  %header = insertvalue %literal { i32 32, i32 8, ptr addrspace(4) null, ptr addrspace(1) null, i32 0 }, ptr addrspace(1) %out, 3
  %whole = insertvalue %literal %header, i32 %base, 4
  store %literal %whole, ptr %literal
  store i64 8, ptr %size
  %block = addrspacecast ptr %literal to ptr addrspace(4)
  %done = addrspacecast ptr %event to ptr addrspace(4)
  %marked = addrspacecast ptr %marker to ptr addrspace(4)
  %queue = call spir_func target("spirv.Queue") @__spirv_GetDefaultQueue()
  call spir_func void @__spirv_BuildNDRange_1D(ptr sret(%range) %three, i64 3, i64 0, i64 0)
  call spir_func void @__spirv_BuildNDRange_1D(ptr sret(%range) %one, i64 1, i64 1, i64 0)
  %a = call spir_func i32 (target("spirv.Queue"), i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr, ptr addrspace(4), i32, i32, ...) @__spirv_EnqueueKernel(target("spirv.Queue") %queue, i32 1, ptr %three, i32 0, ptr addrspace(4) null, ptr addrspace(4) %done, ptr @__k_block_invoke_kernel, ptr addrspace(4) %block, i32 32, i32 8)
  %b = call spir_func i32 (target("spirv.Queue"), i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr, ptr addrspace(4), i32, i32, ...) @__spirv_EnqueueKernel(target("spirv.Queue") %queue, i32 1, ptr %one, i32 1, ptr addrspace(4) %done, ptr addrspace(4) null, ptr @__k_block_invoke_2_kernel, ptr addrspace(4) %block, i32 32, i32 8, ptr %size)
  %f = call spir_func i32 (target("spirv.Queue"), i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr, ptr addrspace(4), i32, i32, ...) @__spirv_EnqueueKernel(target("spirv.Queue") %queue, i32 1, ptr %one, i32 1, ptr addrspace(4) %done, ptr addrspace(4) null, ptr @__k_block_invoke_3_kernel, ptr addrspace(4) %block, i32 32, i32 8, i32 8, i32 4)
  %c = call spir_func i32 @__spirv_EnqueueMarker(target("spirv.Queue") %queue, i32 1, ptr addrspace(4) %done, ptr addrspace(4) %marked)
  %most = call spir_func i32 @__spirv_GetKernelWorkGroupSize(ptr @__k_block_invoke_kernel, ptr addrspace(4) %block, i32 32, i32 8)
  %multiple = call spir_func i32 @__spirv_GetKernelPreferredWorkGroupSizeMultiple(ptr @__k_block_invoke_kernel, ptr addrspace(4) %block, i32 32, i32 8)
  %d = call i32 @llvm.umin.i32(i32 %most, i32 1)
  %e = call i32 @llvm.umin.i32(i32 %multiple, i32 1)
  %r0 = insertvalue [5 x i32] poison, i32 %a, 0
  %r1 = insertvalue [5 x i32] %r0, i32 %b, 1
  %r2 = insertvalue [5 x i32] %r1, i32 %c, 2
  %r3 = insertvalue [5 x i32] %r2, i32 %d, 3
  %r4 = insertvalue [5 x i32] %r3, i32 %e, 4
  store [5 x i32] %r4, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @__k_block_invoke_kernel(ptr addrspace(4) %block) {
  %literal = load %literal, ptr addrspace(4) %block
  %out = extractvalue %literal %literal, 3
  %base = extractvalue %literal %literal, 4
  %id = call spir_func i32 @__spirv_BuiltInGlobalInvocationId(i32 0)
  %sum = add i32 %base, %id
  %index = add i32 %id, 5
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %sum, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @__k_block_invoke_2_kernel(ptr addrspace(4) %block, ptr addrspace(3) %shared) {
  %literal = load %literal, ptr addrspace(4) %block
  %out = extractvalue %literal %literal, 3
  store volatile i32 7, ptr addrspace(3) %shared
  %seven = load volatile i32, ptr addrspace(3) %shared
  %place = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %seven, ptr addrspace(1) %place
  ret void
}

; Its sizes are given by value, as the specification has them.
define spir_kernel void @__k_block_invoke_3_kernel(ptr addrspace(4) %block, ptr addrspace(3) %first, ptr addrspace(3) %second) {
  %literal = load %literal, ptr addrspace(4) %block
  %out = extractvalue %literal %literal, 3
  store volatile <2 x i32> <i32 2, i32 3>, ptr addrspace(3) %first
  store volatile i32 4, ptr addrspace(3) %second
  %last = getelementptr i32, ptr addrspace(3) %first, i32 1
  %three = load volatile i32, ptr addrspace(3) %last
  %four = load volatile i32, ptr addrspace(3) %second
  %ninth = getelementptr i32, ptr addrspace(1) %out, i32 9
  %tenth = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i32 %three, ptr addrspace(1) %ninth
  store i32 %four, ptr addrspace(1) %tenth
  ret void
}

declare spir_func target("spirv.Queue") @__spirv_GetDefaultQueue()
declare spir_func void @__spirv_BuildNDRange_1D(ptr sret(%range), i64, i64, i64)
declare spir_func i32 @__spirv_EnqueueKernel(target("spirv.Queue"), i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr, ptr addrspace(4), i32, i32, ...)
declare spir_func i32 @__spirv_EnqueueMarker(target("spirv.Queue"), i32, ptr addrspace(4), ptr addrspace(4))
declare spir_func i32 @__spirv_GetKernelWorkGroupSize(ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelPreferredWorkGroupSizeMultiple(ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_BuiltInGlobalInvocationId(i32)

; Without this, Intel's runtime does not link its library for enqueueing.
!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
