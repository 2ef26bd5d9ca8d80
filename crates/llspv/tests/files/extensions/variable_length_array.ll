; case: with
; no-vulkan: `vulkan-kernels/computed_length.ll` has the error
; flags: --spirv-ext=+SPV_INTEL_variable_length_array
; check: OpSaveMemoryINTEL
; check: OpVariableLengthArrayINTEL
; check: OpRestoreMemoryINTEL
; arg: 5
; expect: 7
; case: without
; error: OpVariableLengthArrayINTEL needs the extension SPV_INTEL_variable_length_array
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %count) {
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %count
  %last = sub i32 %count, 1
  %place = getelementptr i32, ptr %array, i32 %last
  store volatile i32 7, ptr %place
  %fifth = getelementptr i32, ptr %array, i32 4
  %value = load volatile i32, ptr %fifth
  store i32 %value, ptr addrspace(1) %out
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}
