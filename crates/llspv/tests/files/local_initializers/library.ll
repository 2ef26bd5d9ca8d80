; No kernel of this module can do the stores for a function that only other modules call.
; warning: this local variable is not initialized for the kernels of other modules
; check-not: OpControlBarrier
target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 10

define spir_func i32 @get() {
  %count = load i32, ptr addrspace(3) @count
  ret i32 %count
}
