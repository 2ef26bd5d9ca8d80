; error: is 0x6, which has more than one memory order
target triple = "spir64"

define spir_func void @f() {
  call spir_func void @__spirv_MemoryBarrier(i32 2, i32 6)
  ret void
}

declare spir_func void @__spirv_MemoryBarrier(i32, i32)
