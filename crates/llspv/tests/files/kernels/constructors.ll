; One kernel calls the constructors by priority, and another the destructors.
; check: OpExecutionMode %__llspv_initialize Initializer
; check: OpExecutionMode %__llspv_finalize Finalizer
; expect: 12
; ptx-warning: the driver will not run the module's constructors
; vulkan-warning: the driver will not run the module's constructors
target triple = "spir64"

@digits = addrspace(1) global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @two, ptr null }, { i32, ptr, ptr } { i32 100, ptr @one, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @one, ptr null }]

define internal void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @one() {
  call void @append(i32 1)
  ret void
}

define internal void @two() {
  call void @append(i32 2)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr addrspace(1) %out
  ret void
}
