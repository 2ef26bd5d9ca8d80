; check: OpLoad %uint [..] Volatile|Aligned 4
; check: OpStore [..] Aligned|Nontemporal 8
; check: OpStore [..] Volatile
; arg: buffer 5
; expect: 5 6
target triple = "spir64"

declare spir_func i32 @_Z12__spirv_LoadPU3AS1iii(ptr addrspace(1), i32, i32)
declare spir_func void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare spir_func void @_Z13__spirv_StorePU3AS1iii(ptr addrspace(1), i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = call spir_func i32 @_Z12__spirv_LoadPU3AS1iii(ptr addrspace(1) %in, i32 3, i32 4)
  call spir_func void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1) %out, i32 %x, i32 6, i32 8)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  call spir_func void @_Z13__spirv_StorePU3AS1iii(ptr addrspace(1) %second, i32 6, i32 1)
  ret void
}
