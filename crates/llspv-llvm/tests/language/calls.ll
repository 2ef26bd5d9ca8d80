; Calls, conventions, bundles and the attributes that are kept.
; llvm: 19 22
source_filename = "test"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%pair = type { i32, i32 }

declare spir_func signext i8 @extend(i8 zeroext, i16 signext) memory(none) convergent
declare fastcc noalias align 16 dereferenceable(8) ptr @pointers(ptr byval(%pair) align 4, ptr byref(i8), ptr readonly nocapture, ptr writeonly, ptr readnone)
declare void @returns(ptr sret(%pair))
declare cc 75 i32 @variadic(ptr, ...) #1
declare x86_stdcallcc void @other() #2 #0
declare ccc target("spirv.Image", float, 1, 0) @handle(target("spirv.Event"), <vscale x 2 x i8>)
declare void @llvm.assume(i1)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

define spir_kernel void @k(ptr %p, ptr addrspace(9) %far, float %x) strictfp "hlsl.shader"="compute" "hlsl.numthreads"="1,2,3" {
  %a = call spir_func signext i8 @extend(i8 zeroext 1, i16 signext 2) #1
  %b = call cc75 i32 (ptr, ...) @variadic(ptr %p, double 1.0, i64 2)
  %c = call fast float %p(float %x)
    noinline
  call addrspace(9) void %far()
  call void @extend(i64 0)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16), "nonnull"(ptr %p), "ignore"() ]
  %d = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  %e = call i32 asm sideeffect "op $0", "=r,r"(i32 %b)
  %f = va_arg ptr %p, i32
  ret void
}

attributes #0 = { noinline optnone }
attributes #1 = { alwaysinline memory(read) }
attributes #2 = { noreturn inlinehint memory(write) "referenced-indirectly" }
