; One function reads private, global, local and constant memory, as do a struct and a vector of pointers.
; The exported table stays in constant memory, and a copy serves the generic pointer.
; check: %table = OpVariable [..] UniformConstant
; check: OpTypePointer Generic
; init: 0 2
; arg: buffer 5
; expect: 1 2 3 4 5 4 1 0
target triple = "spir64"

@cell = internal addrspace(3) global i32 undef
@table = addrspace(2) constant [2 x i32] [i32 0, i32 4]

define internal void @copy(ptr addrspace(1) %out, i64 %at, ptr %from) noinline {
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %at
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(2) %in) {
  %own = alloca i32
  store i32 1, ptr %own
  store i32 3, ptr addrspace(3) @cell
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %global = addrspacecast ptr addrspace(1) %second to ptr
  %entry = getelementptr i32, ptr addrspace(2) @table, i64 1
  %constant = addrspacecast ptr addrspace(2) %entry to ptr
  %argument = addrspacecast ptr addrspace(2) %in to ptr
  call void @copy(ptr addrspace(1) %out, i64 0, ptr %own)
  call void @copy(ptr addrspace(1) %out, i64 1, ptr %global)
  call void @copy(ptr addrspace(1) %out, i64 2, ptr addrspacecast (ptr addrspace(3) @cell to ptr))
  call void @copy(ptr addrspace(1) %out, i64 3, ptr %constant)
  %pair = insertvalue { ptr, i32 } zeroinitializer, ptr %argument, 0
  %member = extractvalue { ptr, i32 } %pair, 0
  call void @copy(ptr addrspace(1) %out, i64 4, ptr %member)
  %one = insertelement <2 x ptr> zeroinitializer, ptr %constant, i32 0
  %both = insertelement <2 x ptr> %one, ptr %own, i32 1
  %lane0 = extractelement <2 x ptr> %both, i32 0
  %lane1 = extractelement <2 x ptr> %both, i32 1
  call void @copy(ptr addrspace(1) %out, i64 5, ptr %lane0)
  call void @copy(ptr addrspace(1) %out, i64 6, ptr %lane1)
  %same = icmp eq ptr %own, %global
  %word = zext i1 %same to i32
  %last = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %word, ptr addrspace(1) %last
  ret void
}
