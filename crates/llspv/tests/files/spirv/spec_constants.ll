; Constant 1 keeps its default, and constant 2 sizes an `alloca`.
; no-vulkan: Vulkan has no array of a computed length
; check-count: 1 SpecId 2
; check: OpSpecConstantComposite
; specialize: 0 7
; specialize: 2 6
; specialize: 3 i8 1
; expect: 7 f32 1.5 i32 55 1
target triple = "spir64"

%pair = type { i32, float }

define spir_kernel void @k(ptr addrspace(1) %out) {
  %int = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
  %float = call spir_func float @_Z20__spirv_SpecConstantif(i32 1, float 1.5)
  %both = call spir_func %pair @_Z29__spirv_SpecConstantCompositeif(i32 %int, float %float)
  store %pair %both, ptr addrspace(1) %out

  %count = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 2, i32 1)
  %wide = zext i32 %count to i64
  %first = alloca i32, i64 %wide
  %second = alloca i32, i32 %count
  %again = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 2, i32 1)
  %last = sub i32 %again, 1
  %a = getelementptr i32, ptr %first, i32 %last
  %b = getelementptr i32, ptr %second, i32 %last
  store volatile i32 50, ptr %a
  store volatile i32 %last, ptr %b
  %x = load volatile i32, ptr %a
  %y = load volatile i32, ptr %b
  %sum = add i32 %x, %y
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %sum, ptr addrspace(1) %out2

  %flag = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 3, i1 false)
  %number = zext i1 %flag to i32
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %number, ptr addrspace(1) %out3
  ret void
}

declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func float @_Z20__spirv_SpecConstantif(i32, float)
declare spir_func %pair @_Z29__spirv_SpecConstantCompositeif(i32, float)
