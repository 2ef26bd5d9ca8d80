; Two libraries need each other, and one has a local function of the same name as one here.
; Joined whole, they give the same values.
; case: libraries
; flags: --library tests/files/linking/inputs/library_tables.ll
; flags: --library tests/files/linking/inputs/library_typed.ll
; check-not: Export
; case: joined
; flags: --link tests/files/linking/inputs/library_typed.ll tests/files/linking/inputs/library_tables.ll
; check: "never_called" Export

; arg: 2
; expect: 130 3 1
target triple = "spir64"

%struct.pair = type { i32, i32 }

declare spir_func %struct.pair @split(ptr addrspace(1), i32)

define internal spir_func i32 @helper() {
  ret i32 1
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %pair = call spir_func %struct.pair @split(ptr addrspace(1) %out, i32 %x)
  %second = extractvalue %struct.pair %pair, 1
  %at1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %at1
  %own = call spir_func i32 @helper()
  %at2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %own, ptr addrspace(1) %at2
  ret void
}
