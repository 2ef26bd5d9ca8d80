; default: 15
; -21 has: call void @llvm.lifetime.start.p0(i64 12, ptr %a)
; -21 has: call void @llvm.lifetime.end.p0(i64 -1, ptr %b)
; 22- has: call void @llvm.lifetime.start.p0(ptr %a)
define void @markers(i32 %n) {
  %a = alloca [3 x i32]
  %b = alloca i8, i32 %n
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; One marker cannot be dropped alone.
; - lacks: call
define void @stray() {
  %a = alloca i32
  %b = getelementptr i8, ptr %a, i32 0
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; default: 15
; -21 has: @llvm.masked.load.v2i32.p1(ptr addrspace(1) %p, i32 8, <2 x i1> %m, <2 x i32> poison)
; -21 has: @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %a, <2 x ptr> %q, i32 1, <2 x i1> %m)
; 22- has: @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 8 %p, <2 x i1> %m,
define void @masked(ptr addrspace(1) %p, <2 x ptr> %q, <2 x i1> %m) {
  %a = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 8 %p, <2 x i1> %m, <2 x i32> poison)
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %a, <2 x ptr> %q, <2 x i1> %m)
  ret void
}

; default: 15
; 15 has: @llvm.flt.rounds()
; 16- lacks: flt.rounds
; -17 has: @llvm.stacksave()
; 18- has: @llvm.stacksave.p0()
; -18 has: @llvm.va_start(ptr %a)
; -18 has: @llvm.experimental.vector.reverse.v2i8(
; 19- has: @llvm.va_start.p0(ptr %a)
; 19- has: @llvm.vector.reverse.v2i8(
; -19 has: @llvm.experimental.stepvector.v2i8()
; 20- has: @llvm.stepvector.v2i8()
; 23 has: @llvm.returnaddress.p0(i32 0)
define void @renamed(...) {
  %a = call ptr @llvm.stacksave.p0()
  call void @llvm.va_start.p0(ptr %a)
  %b = call <2 x i8> @llvm.stepvector.v2i8()
  %c = call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> %b)
  %d = call i32 @llvm.get.rounding()
  %e = call i32 @llvm.flt.rounds()
  %f = call ptr @llvm.returnaddress(i32 0)
  ret void
}

; default: 18
; -17 error: the intrinsic `llvm.stacksave.p4` needs LLVM 18 or later
define void @generic() {
  %a = call ptr addrspace(4) @llvm.stacksave.p4()
  ret void
}

; An intrinsic that is only declared does not count.
; default: 17
; -16 error: the intrinsic `llvm.ldexp.f32.i32` needs LLVM 17 or later
; 17-18 lacks: llvm.tan
declare float @llvm.tan.f32(float)
define float @scale(float %x) {
  %a = call float @llvm.ldexp.f32.i32(float %x, i32 2)
  ret float %a
}

; default: 15
; 15 lacks: annotation
; 15 lacks: threadlocal
; 16- has: @llvm.var.annotation.p0.p1(
; 16- has: @llvm.ptr.annotation.p0.p1(
; 16- has: @llvm.threadlocal.address.p0(ptr @own)
; -19 lacks: fake.use
; 20- has: @llvm.fake.use(
@own = thread_local global i8 0
declare void @llvm.fake.use(...)
define ptr @optional(ptr %p, ptr addrspace(1) %s) {
  call void @llvm.var.annotation.p0.p1(ptr %p, ptr addrspace(1) %s, ptr addrspace(1) %s, i32 1, ptr addrspace(1) null)
  %a = call ptr @llvm.ptr.annotation.p0.p1(ptr %p, ptr addrspace(1) %s, ptr addrspace(1) %s, i32 1, ptr addrspace(1) null)
  %b = call ptr @llvm.threadlocal.address.p0(ptr @own)
  call void (...) @llvm.fake.use(ptr %b)
  ret ptr %a
}

; default: 15
; - has: %a = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
; - has: %b = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
; - has: %c = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 2, i32 3, i32 4, i32 5>
define void @splices(<4 x i8> %x, <4 x i8> %y) {
  %a = call <4 x i8> @llvm.vector.splice.v4i8(<4 x i8> %x, <4 x i8> %y, i32 -1)
  %b = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %x, <4 x i8> %y, i32 1)
  %c = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %x, <4 x i8> %y, i32 2)
  ret void
}

; -22 has: @llvm.convert.from.fp16.f32
; 23 has: fpext half
; 23 has: fptrunc float
; 23 lacks: llvm.convert
define i16 @halves(i16 %x) {
  %a = call float @llvm.convert.from.fp16.f32(i16 %x)
  %b = call i16 @llvm.convert.to.fp16.f32(float %a)
  ret i16 %b
}

; -18 error: needs LLVM 19 or later
; 22- error: needs LLVM 21 or earlier
define <2 x i8> @removed(<2 x i1> %m) {
  %a = call <2 x i8> @llvm.experimental.vp.splat.v2i8(i8 1, <2 x i1> %m, i32 2)
  ret <2 x i8> %a
}

; -18 error: a variable length in `llvm.memcpy.inline.p0.p0.i32` needs LLVM 19
define void @copy(ptr %p, i32 %n) {
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %p, ptr %p, i32 %n, i1 false)
  ret void
}

; - has: metadata !"round.upward"
define void @arguments(float %x, i32 %i, <4 x i32> %v, ptr %p) strictfp {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.strict")
  %b = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %x, metadata !"olt", metadata !"fpexcept.ignore")
  %c = call i32 @llvm.smul.fix.i32(i32 %i, i32 %i, i32 31)
  %d = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 2)
  %e = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %v, i32 2, i32 2)
  %f = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %g = call i1 @llvm.is.fpclass.f32(float %x, i32 3)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 8, i32 4)
  ret void
}

; - error: this call of `llvm.smul.fix.i32`
define i32 @scale(i32 %i) {
  %a = call i32 @llvm.smul.fix.i32(i32 %i, i32 %i, i32 32)
  ret i32 %a
}

; - error: this call of `llvm.va_start
define void @fixed(ptr %p) {
  call void @llvm.va_start.p0(ptr %p)
  ret void
}

; - error: taking the address of `llvm.used`
@g = global ptr @llvm.used
@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"

; LLVM may know an intrinsic of another target with another type, but none of an unknown family.
; - error: the intrinsic `llvm.x86.rdtsc` is not supported
declare void @llvm.x86.rdtsc()
define void @foreign() {
  call void @llvm.x86.rdtsc()
  ret void
}

; - has: call void @llvm.vendor.magic()
declare void @llvm.vendor.magic()
define void @vendor() {
  call void @llvm.vendor.magic()
  ret void
}

; default: 23
; -17 error: the triple of a shader needs LLVM 18 or later
; 18-22 error: the intrinsic `llvm.spv.group.memory.barrier` needs LLVM 23 or later
target triple = "spirv-unknown-vulkan-compute"
declare void @llvm.spv.group.memory.barrier()
define void @shader() convergent {
  call void @llvm.spv.group.memory.barrier()
  ret void
}
