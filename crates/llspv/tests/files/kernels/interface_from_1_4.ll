; From SPIR-V 1.4 it lists every global that the kernel reaches, through initializers too.
; check: ; Version: 1.4
; check: OpEntryPoint Kernel %k "k" %[..] %target %holder
; check-not: OpEntryPoint[..]%unrelated
; check-not: "idle" %
; build: -cl-std=CL2.0
; expect: 9
target triple = "spirv64v1.4-unknown-unknown"

@target = internal addrspace(1) global i32 9
@holder = internal addrspace(1) global ptr addrspace(1) @target
@unrelated = addrspace(1) global i32 1

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i32 @read() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %first = load ptr addrspace(1), ptr addrspace(1) @holder
  %place = getelementptr i32, ptr addrspace(1) %first, i64 %id
  %value = load i32, ptr addrspace(1) %place
  ret i32 %value
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %value = call spir_func i32 @read()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @idle() {
  ret void
}
