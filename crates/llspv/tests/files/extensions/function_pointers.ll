; A table of functions. One takes a copy and an extended byte, and one reads a builtin variable.
; flags: --spirv-ext=+SPV_INTEL_function_pointers --spirv-max-version=1.4
; check: OpEntryPoint Kernel %k "k" [..]%gl_GlobalInvocationId
; check: OpDecorate %for_the_host ReferencedIndirectlyINTEL
; check: OpConstantFunctionPointerINTEL
; check: OpFunctionPointerCallINTEL
; global: 2
; local: 1
; expect: 5 5 1 5
target triple = "spir64-unknown-unknown"

%box = type { i32, i32, i32, i32, i32 }
@table = internal addrspace(1) global [2 x ptr] [ptr @change_copy, ptr @item]

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_group_idj(i32)

define internal spir_func i32 @change_copy(ptr byval(%box) %box, i8 signext %by) {
  %old = load i32, ptr %box
  store i32 99, ptr %box
  %wide = sext i8 %by to i32
  %sum = add i32 %old, %wide
  %result = add i32 %sum, 2
  ret i32 %result
}

define internal spir_func i32 @item(ptr byval(%box) %box, i8 signext %by) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %result = trunc i64 %id to i32
  ret i32 %result
}

define internal spir_func void @for_the_host() "referenced-indirectly" {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %box = alloca %box
  store i32 5, ptr %box
  %id = call spir_func i64 @_Z12get_group_idj(i32 0)
  %entry = getelementptr ptr, ptr addrspace(1) @table, i64 %id
  %callee = load ptr, ptr addrspace(1) %entry
  %result = call spir_func i32 %callee(ptr byval(%box) %box, i8 signext -2)
  %after = load i32, ptr %box
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i64 %id, i64 0
  %second = getelementptr [2 x i32], ptr addrspace(1) %out, i64 %id, i64 1
  store i32 %result, ptr addrspace(1) %first
  store i32 %after, ptr addrspace(1) %second
  ret void
}
