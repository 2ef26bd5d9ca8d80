; error: OpGroupAsyncCopy counts elements
target triple = "spir64"

define spir_func void @f(ptr addrspace(3) %to, ptr addrspace(1) %from, target("spirv.Event") %event) {
  call spir_func target("spirv.Event") @__spirv_GroupAsyncCopy(i32 2, ptr addrspace(3) %to, ptr addrspace(1) %from, i64 1, i64 1, target("spirv.Event") %event)
  ret void
}

declare spir_func target("spirv.Event") @__spirv_GroupAsyncCopy(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
