; Four spellings of one image, and one of them inside a struct.
; check-count: 1 OpTypeImage
; check: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; arg: image2d 1x1 r i32
; arg: image2d 2x1 r i32
; arg: image2d 3x1 r i32
; arg: image2d 4x1 r i32
; expect: 1 2 3 4
target triple = "spir64"

%wrapper = type { i32, target("spirv.Image", void, 1) }

define spir_kernel void @k(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %whole, target("spirv.Image", void, 1, 0, 0, 0, 0, 0) %no_access, target("spirv.Image", void, 1) %short, ptr addrspace(1) %bare) {
  %wrapper = alloca %wrapper
  %field = getelementptr %wrapper, ptr %wrapper, i32 0, i32 1
  store target("spirv.Image", void, 1) %short, ptr %field
  %loaded = load target("spirv.Image", void, 1), ptr %field
  %a = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %whole)
  %b = call spir_func i32 @_Z15get_image_width11ocl_image2d(target("spirv.Image", void, 1, 0, 0, 0, 0, 0) %no_access)
  %c = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro.1(target("spirv.Image", void, 1) %loaded)
  %d = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro.2(ptr addrspace(1) %bare)
  %1 = insertelement <4 x i32> poison, i32 %a, i32 0
  %2 = insertelement <4 x i32> %1, i32 %b, i32 1
  %3 = insertelement <4 x i32> %2, i32 %c, i32 2
  %4 = insertelement <4 x i32> %3, i32 %d, i32 3
  store <4 x i32> %4, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
declare spir_func i32 @_Z15get_image_width11ocl_image2d(target("spirv.Image", void, 1, 0, 0, 0, 0, 0))
declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro.1(target("spirv.Image", void, 1))
declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro.2(ptr addrspace(1))
