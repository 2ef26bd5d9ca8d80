; Each output is the input that is tied to it, past an output that goes through memory.
; check: OpMemoryBarrier
; expect: 4 3 5
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i32
  store i32 5, ptr %own
  %pair = call { i32, i32 } asm sideeffect " ", "=r,=*m,=r,2,0,*m,~{memory}"(ptr elementtype(i32) %own, i32 3, i32 4, ptr elementtype(i32) %own)
  store { i32, i32 } %pair, ptr addrspace(1) %out
  %kept = load i32, ptr %own
  %last = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %kept, ptr addrspace(1) %last
  ret void
}
