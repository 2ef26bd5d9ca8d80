; In a shader too, what is frozen is defined: the amount of a shift is masked, and a variable that is
; never written holds zero.
; check-not: OpUndef
; check: OpBitwiseAnd
; check: OpShiftLeftLogical
; init: 40
; expect: 7
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %unwritten = alloca i32
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
  %n = load i32, ptr addrspace(11) %at
  %x = load i32, ptr %unwritten
  %odd = xor i32 %x, %n
  %shifted = shl i32 %odd, %n
  %frozen = freeze i32 %shifted
  %zero = sub i32 %frozen, %frozen
  %result = add i32 %zero, 7
  store i32 %result, ptr addrspace(11) %at
  ret void
}
