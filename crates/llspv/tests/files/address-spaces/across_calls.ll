; Each flat pointer has one space, through arguments, results, phis and variables, so none is generic.
; flags: --target-env opencl1.2
; spirv-val: --target-env opencl1.2
; check: OpFunctionParameter %_ptr_UniformConstant
; expect: 49 48 7
target triple = "spir64"

@digits = private constant [2 x i8] c"01"
@cell = internal addrspace(3) global i32 undef

define internal ptr @put(ptr %to, ptr %from) noinline {
  %kept = alloca ptr
  store ptr %to, ptr %kept
  %byte = load i8, ptr %from
  %word = zext i8 %byte to i32
  %at = load ptr, ptr %kept
  store i32 %word, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  ret ptr %next
}

define internal i32 @through(ptr %cell) noinline {
  store i32 7, ptr %cell
  %value = load volatile i32, ptr %cell
  ret i32 %value
}

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  br label %loop
loop:
  %to = phi ptr [ %flat, %entry ], [ %next, %loop ]
  %from = phi ptr [ getelementptr (i8, ptr @digits, i64 1), %entry ], [ @digits, %loop ]
  %next = call ptr @put(ptr %to, ptr %from)
  %again = icmp ne ptr %from, @digits
  br i1 %again, label %loop, label %done
done:
  %seven = call i32 @through(ptr addrspacecast (ptr addrspace(3) @cell to ptr))
  %last = addrspacecast ptr %next to ptr addrspace(1)
  store i32 %seven, ptr addrspace(1) %last
  ret void
}
