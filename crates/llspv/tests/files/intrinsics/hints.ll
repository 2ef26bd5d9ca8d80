; Hints leave nothing behind, not even the strings that they name.
; check-not: OpFunctionCall
; check-not: OpTypeArray
; arg: 5
; expect: 5
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@note = private constant [5 x i8] c"note\00", section "llvm.metadata"

declare ptr @llvm.stacksave.p0()
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
declare i24 @llvm.expect.with.probability.i24(i24, i24, double)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
declare ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1), ptr, ptr, i32, ptr)
declare ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1))
declare void @llvm.prefetch.p1(ptr addrspace(1), i32, i32, i32)
declare void @llvm.donothing()
declare void @llvm.sideeffect()
declare void @llvm.debugtrap()
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.stackrestore.p0(ptr)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %own = alloca i32
  %saved = call ptr @llvm.stacksave.p0()
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @llvm.var.annotation.p0.p0(ptr %own, ptr @note, ptr @note, i32 1, ptr null)
  %positive = icmp sgt i32 %x, 0
  call void @llvm.assume(i1 %positive)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %out, i64 4), "nonnull"(ptr addrspace(1) %out) ]
  %expected = call i32 @llvm.expect.i32(i32 %x, i32 9)
  %narrow = trunc i32 %expected to i24
  %likely = call i24 @llvm.expect.with.probability.i24(i24 %narrow, i24 9, double 0.5)
  %wide = zext i24 %likely to i32
  store i32 %wide, ptr %own
  %fixed = call ptr @llvm.invariant.start.p0(i64 4, ptr %own)
  %value = load i32, ptr %own
  call void @llvm.invariant.end.p0(ptr %fixed, i64 4, ptr %own)
  %annotated = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %out, ptr @note, ptr @note, i32 1, ptr null)
  %laundered = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %annotated)
  call void @llvm.prefetch.p1(ptr addrspace(1) %laundered, i32 1, i32 3, i32 1)
  store i32 %value, ptr addrspace(1) %laundered
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  call void @llvm.debugtrap()
  call void @llvm.lifetime.end.p0(ptr %own)
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}
