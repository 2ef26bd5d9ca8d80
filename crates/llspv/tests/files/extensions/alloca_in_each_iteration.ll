; Each iteration reads the variable of the one before, after writing its own.
; no-vulkan: Vulkan has no memory that a loop can allocate
; flags: --spirv-ext=+SPV_INTEL_variable_length_array
; check: OpVariableLengthArrayINTEL
; arg: 3
; expect: 9 0 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  %first = alloca i32
  store i32 9, ptr %first
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %previous = phi ptr [ %first, %entry ], [ %own, %loop ]
  %own = alloca i32
  store i32 %i, ptr %own
  %value = load i32, ptr %previous
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
