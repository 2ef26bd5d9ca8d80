; ptx-warning: the driver will not run the module's constructors
; vulkan-warning: the driver will not run the module's constructors
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; check: LinkageAttributes "llvm.global_ctors" Export
; expect: 42
target triple = "spir64-unknown-unknown"

@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@answer = addrspace(1) global i32 0

define internal spir_func void @start() {
  store i32 42, ptr addrspace(1) @answer
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %answer = load i32, ptr addrspace(1) @answer
  store i32 %answer, ptr addrspace(1) %out
  ret void
}
