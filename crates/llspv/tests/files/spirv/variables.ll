; Builtin variables as globals, through casts and offsets, and as calls of another width.
; check-count: 1 BuiltIn GlobalSize
; check-count: 2 LinkageAttributes "__spirv
; arg: 1
; global: 1 3 2
; expect: i64 3 2 3 3 1 2
target triple = "spir64"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(2) constant i32

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %all = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4))
  %y = extractelement <3 x i64> %all, i32 1
  %z = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16)
  %lane = getelementptr <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 0, i32 %one
  %chosen = load i64, ptr addrspace(1) %lane
  %dimensions = load i32, ptr addrspace(2) @__spirv_BuiltInWorkDim
  %beyond = call spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32 3)
  %narrow = call spir_func i32 @_Z25__spirv_BuiltInGlobalSizej(i32 2)
  %d = zext i32 %dimensions to i64
  %n = zext i32 %narrow to i64
  %v0 = insertvalue [6 x i64] poison, i64 %y, 0
  %v1 = insertvalue [6 x i64] %v0, i64 %z, 1
  %v2 = insertvalue [6 x i64] %v1, i64 %chosen, 2
  %v3 = insertvalue [6 x i64] %v2, i64 %d, 3
  %v4 = insertvalue [6 x i64] %v3, i64 %beyond, 4
  %v5 = insertvalue [6 x i64] %v4, i64 %n, 5
  store [6 x i64] %v5, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32)
declare spir_func i32 @_Z25__spirv_BuiltInGlobalSizej(i32)
