; One function serves private, local and global memory. Spaces 5 and 6 are global memory.
; check: OpCapability GenericPointer
; check-count: 3 OpPtrCastToGeneric
; check-count: 1 OpGenericCastToPtr
; build: -cl-std=CL2.0
; init: 100
; expect: 101 2 11
target triple = "spir64-unknown-unknown"

@shared = internal addrspace(3) global i32 undef

define internal spir_func ptr addrspace(4) @increment(ptr addrspace(4) %p) noinline {
  %old = load i32, ptr addrspace(4) %p
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(4) %p
  ret ptr addrspace(4) %p
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i32
  store i32 1, ptr %own
  store i32 10, ptr addrspace(3) @shared
  %device = addrspacecast ptr addrspace(1) %out to ptr addrspace(5)
  %a = addrspacecast ptr addrspace(5) %device to ptr addrspace(4)
  %b = addrspacecast ptr %own to ptr addrspace(4)
  %c = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
  %back = call spir_func ptr addrspace(4) @increment(ptr addrspace(4) %a)
  call spir_func ptr addrspace(4) @increment(ptr addrspace(4) %b)
  call spir_func ptr addrspace(4) @increment(ptr addrspace(4) %c)
  %host = addrspacecast ptr addrspace(4) %back to ptr addrspace(6)
  %second = getelementptr i32, ptr addrspace(6) %host, i64 1
  %third = getelementptr i32, ptr addrspace(6) %host, i64 2
  %x = load i32, ptr %own
  %y = load i32, ptr addrspace(3) @shared
  store i32 %x, ptr addrspace(6) %second
  store i32 %y, ptr addrspace(6) %third
  ret void
}
