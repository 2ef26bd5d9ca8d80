; From SPIR-V 1.4 each kernel lists exactly the variables that it reaches: through a cycle of calls
; that two kernels enter at different places, and through an initializer.
; check: OpEntryPoint Kernel %a "a" %own %first %second %pointer
; check: OpEntryPoint Kernel %b "b" %first %second %pointer
; check: OpEntryPoint Kernel %c "c" %second %pointer
; check-count: 1 OpEntryPoint [..] %own
; check-count: 2 OpEntryPoint [..] %first
; check-not: OpEntryPoint [..] %unused
target triple = "spirv64v1.4-unknown-unknown"

@own = addrspace(1) global i32 0
@first = addrspace(1) global i32 0
@second = addrspace(1) global i32 0
@pointer = addrspace(1) global ptr addrspace(1) @second
@unused = addrspace(1) global i32 0

define internal spir_func void @ping() {
  store i32 1, ptr addrspace(1) @first
  call spir_func void @pong()
  ret void
}

define internal spir_func void @pong() {
  call spir_func void @leaf()
  call spir_func void @ping()
  ret void
}

define internal spir_func void @leaf() {
  %target = load ptr addrspace(1), ptr addrspace(1) @pointer
  store i32 1, ptr addrspace(1) %target
  ret void
}

define spir_kernel void @a() {
  store i32 1, ptr addrspace(1) @own
  call spir_func void @ping()
  ret void
}

define spir_kernel void @b() {
  call spir_func void @pong()
  ret void
}

define spir_kernel void @c() {
  call spir_func void @leaf()
  ret void
}
