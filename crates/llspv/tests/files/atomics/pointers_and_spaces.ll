; Pointers as values, and narrow values in small variables of each address space.
; expect: 7 1 5 3 4 8 9
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@slot = internal addrspace(1) global ptr addrspace(1) null, align 8
@shared = internal addrspace(3) global i8 undef
@small = internal addrspace(1) global i16 6

define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i8
  store atomic ptr addrspace(1) %out, ptr addrspace(1) @slot release, align 8
  %pair = cmpxchg ptr addrspace(1) @slot, ptr addrspace(1) %out, ptr addrspace(1) null seq_cst seq_cst
  %found = extractvalue { ptr addrspace(1), i1 } %pair, 0
  %swapped = extractvalue { ptr addrspace(1), i1 } %pair, 1
  atomicrmw xchg ptr addrspace(1) @slot, ptr addrspace(1) %found monotonic
  %target = load atomic ptr addrspace(1), ptr addrspace(1) @slot acquire, align 8
  %b = zext i1 %swapped to i32
  store i8 5, ptr %own
  %c = atomicrmw umin ptr %own, i8 3 monotonic
  %d = load i8, ptr %own
  store i8 4, ptr addrspace(3) @shared
  %e = atomicrmw add ptr addrspace(3) @shared, i8 4 syncscope("workgroup") monotonic
  %f = load i8, ptr addrspace(3) @shared
  atomicrmw add ptr addrspace(1) @small, i16 3 monotonic
  %g = load i16, ptr addrspace(1) @small
  %a = add i32 0, 0
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i8 %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i8 %d, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i8 %e, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i8 %f, ptr addrspace(1) %out5
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i16 %g, ptr addrspace(1) %out6
  store i32 7, ptr addrspace(1) %target
  ret void
}
