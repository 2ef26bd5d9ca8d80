; SPIR 1.2: one image type for every access, and samplers as integers.
; llvm: 14
; check-count: 1 OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; check-count: 1 OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
; check-count: 2 OpTypeImage
; arg: image2d 2x1 r i32 5 6
; arg: image2d 3x1 r i32
; arg: sampler unnormalized clamp_to_edge nearest
; arg: 1
; expect: 6 0 6 0 2 3 20
; expect-arg: 2 0 9 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%opencl.image2d_t = type opaque

; Unnormalized and nearest: 18 clamps to the edge, and 20 to the border.
@bordered = addrspace(2) constant i32 20

define spir_func i32 @beyond(%opencl.image2d_t addrspace(1)* nocapture readonly %image, i32 zeroext %sampler) noinline {
  %variable = alloca i32
  store i32 %sampler, i32* %variable
  %loaded = load i32, i32* %variable
  %texel = call spir_func <4 x i32> @_Z11read_imagei11ocl_image2d11ocl_samplerDv2_i(%opencl.image2d_t addrspace(1)* %image, i32 %loaded, <2 x i32> <i32 9, i32 0>)
  %red = extractelement <4 x i32> %texel, i32 0
  ret i32 %red
}

define spir_kernel void @k([7 x i32] addrspace(1)* %out, %opencl.image2d_t addrspace(1)* %source, %opencl.image2d_t addrspace(1)* %target, i32 %sampler, i32 %one) {
  %global = load i32, i32 addrspace(2)* @bordered
  %variable = alloca i32
  store i32 20, i32* %variable
  %local = load i32, i32* %variable
  %a = call spir_func i32 @beyond(%opencl.image2d_t addrspace(1)* %source, i32 %sampler)
  %b = call spir_func i32 @beyond(%opencl.image2d_t addrspace(1)* %source, i32 %global)
  %c = call spir_func i32 @beyond(%opencl.image2d_t addrspace(1)* %source, i32 18)
  %d = call spir_func i32 @beyond(%opencl.image2d_t addrspace(1)* %source, i32 %local)
  %e = call spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)* %source)
  %f = call spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)* %target)
  %g = mul i32 %global, %one
  call spir_func void @_Z12write_imagei11ocl_image2dDv2_iDv4_i(%opencl.image2d_t addrspace(1)* %target, <2 x i32> <i32 1, i32 0>, <4 x i32> <i32 9, i32 9, i32 9, i32 9>)
  %1 = insertvalue [7 x i32] undef, i32 %a, 0
  %2 = insertvalue [7 x i32] %1, i32 %b, 1
  %3 = insertvalue [7 x i32] %2, i32 %c, 2
  %4 = insertvalue [7 x i32] %3, i32 %d, 3
  %5 = insertvalue [7 x i32] %4, i32 %e, 4
  %6 = insertvalue [7 x i32] %5, i32 %f, 5
  %7 = insertvalue [7 x i32] %6, i32 %g, 6
  store [7 x i32] %7, [7 x i32] addrspace(1)* %out
  ret void
}

declare spir_func <4 x i32> @_Z11read_imagei11ocl_image2d11ocl_samplerDv2_i(%opencl.image2d_t addrspace(1)*, i32, <2 x i32>)
declare spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)*)
declare spir_func void @_Z12write_imagei11ocl_image2dDv2_iDv4_i(%opencl.image2d_t addrspace(1)*, <2 x i32>, <4 x i32>)

!opencl.kernels = !{!0}
!0 = !{void ([7 x i32] addrspace(1)*, %opencl.image2d_t addrspace(1)*, %opencl.image2d_t addrspace(1)*, i32, i32)* @k, !1, !2}
!1 = !{!"kernel_arg_access_qual", !"none", !"read_only", !"write_only", !"none", !"none"}
!2 = !{!"kernel_arg_type", !"int*", !"image2d_t", !"image2d_t", !"sampler_t", !"int"}
