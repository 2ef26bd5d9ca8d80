; Addresses, loads, stores and atomics.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define void @access(ptr addrspace(1) %p, i64 %n, <2 x i32> %lanes, <2 x ptr> %many) {
  %one = alloca i32, align 16
  %some = alloca [3 x i8], i64 %n, align 2
  %four = alloca half, i8 4
  %far = alloca i8, align 1, addrspace(5)
  %a = getelementptr i8, ptr addrspace(1) %p
  %b = getelementptr inbounds { i8, [4 x i16] }, ptr addrspace(1) %p, i64 %n, i32 1, i8 -1
  %c = getelementptr nusw i32, ptr %one, i64 1
  %d = getelementptr nuw inbounds nusw i32, ptr %one, i64 1
  %e = getelementptr nuw [2 x float], ptr addrspace(1) %p, i64 0, <2 x i32> %lanes
  %f = getelementptr float, <2 x ptr> %many, i32 1
  %g = load i32, ptr addrspace(1) %p, align 4294967296
  %h = load volatile <3 x float>, ptr addrspace(1) %p
  %i = load atomic i32, ptr %one unordered, align 4
  %j = load atomic volatile i32, ptr %one syncscope("workgroup") acquire, align 4
  store i32 %g, ptr %one
  store volatile ptr %one, ptr addrspace(1) %p, align 1
  store atomic i32 0, ptr %one syncscope("singlethread") release, align 8
  %k = cmpxchg ptr %one, i32 1, i32 2 acq_rel monotonic
  %l = cmpxchg weak volatile ptr %one, ptr null, ptr %one syncscope("device") seq_cst acquire, align 16
  fence acquire
  fence syncscope("subgroup") seq_cst
  %rmw.xchg = atomicrmw xchg ptr %one, i16 3 monotonic
  %rmw.add = atomicrmw add ptr %one, i16 3 monotonic
  %rmw.sub = atomicrmw sub ptr %one, i16 3 monotonic
  %rmw.and = atomicrmw and ptr %one, i16 3 monotonic
  %rmw.nand = atomicrmw nand ptr %one, i16 3 monotonic
  %rmw.or = atomicrmw or ptr %one, i16 3 monotonic
  %rmw.xor = atomicrmw xor ptr %one, i16 3 monotonic
  %rmw.max = atomicrmw max ptr %one, i16 3 monotonic
  %rmw.min = atomicrmw min ptr %one, i16 3 monotonic
  %rmw.umax = atomicrmw umax ptr %one, i16 3 monotonic
  %rmw.umin = atomicrmw umin ptr %one, i16 3 monotonic
  %rmw.uinc_wrap = atomicrmw uinc_wrap ptr %one, i16 3 monotonic
  %rmw.udec_wrap = atomicrmw udec_wrap ptr %one, i16 3 monotonic
  %rmw.fadd = atomicrmw volatile fadd ptr %one, double 0.5 seq_cst, align 32
  %rmw.fsub = atomicrmw volatile fsub ptr %one, double 0.5 seq_cst, align 32
  %rmw.fmax = atomicrmw volatile fmax ptr %one, double 0.5 seq_cst, align 32
  %rmw.fmin = atomicrmw volatile fmin ptr %one, double 0.5 seq_cst, align 32
  ret void
}
