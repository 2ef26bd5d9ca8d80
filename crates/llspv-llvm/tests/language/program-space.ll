; Functions inside and outside the address space that the data layout gives to code.
; llvm: 19 22
source_filename = "test"
target datalayout = "P2"

@table = global { ptr, ptr addrspace(2) } { ptr @outside, ptr addrspace(2) @inside }

declare void @outside() addrspace(0)

define void @inside(ptr %unknown) {
  call addrspace(0) void @outside()
  call addrspace(0) void %unknown()
  call void @inside(ptr %unknown)
  ret void
}
