; With `A4` in the layout, 4 is private and 0 is generic.
; check: %pair = OpFunctionParameter %_ptr_Function
; arg: 3 4
; expect: 7
target datalayout = "e-i64:64-A4"
target triple = "spir64"

define internal void @add(ptr %to, ptr %from) noinline {
  %a = load i32, ptr %from
  %b = load i32, ptr %to
  %sum = add i32 %a, %b
  store i32 %sum, ptr %to
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) byval({ i32, i32 }) %pair) {
  %copy = alloca { i32, i32 }, addrspace(4)
  %first = addrspacecast ptr addrspace(4) %copy to ptr
  call void @llvm.memcpy.p0.p4.i64(ptr %first, ptr addrspace(4) %pair, i64 8, i1 false)
  %second = getelementptr i32, ptr %first, i64 1
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  call void @add(ptr %flat, ptr %first)
  call void @add(ptr %flat, ptr %second)
  ret void
}
