; AdaptiveCpp's triple and flags. It passes no flag for the global offset, and so gets none.
; flags: -x=ir --physical-storage-buffers -spv-version=1.5 --arch=spir64 -long-vector
;   -max-pushconstant-size=256 -max-ubo-size=65536
; check-not: GlobalOffset
; global: 4
; local: 2
; arg: 5
; expect: 5 6 7 8
target triple = "spirv64-unknown-vulkan"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %first) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %flat = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %at = getelementptr i32, ptr addrspace(4) %flat, i64 %id
  %short = trunc i64 %id to i32
  %sum = add i32 %first, %short
  store i32 %sum, ptr addrspace(4) %at
  ret void
}
