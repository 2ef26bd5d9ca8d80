; A typed pointer to a handle's struct is cast to `i8*` and back.
; llvm: 14
; check-not: OpBitcast
; arg: image2d 6x1 r i32
; expect: 6
target triple = "spir64"

%opencl.image2d_ro_t = type opaque

define internal spir_func i32 @width(i8 addrspace(4)* %erased) {
  %image = addrspacecast i8 addrspace(4)* %erased to %opencl.image2d_ro_t addrspace(1)*
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)* %image)
  ret i32 %width
}

define spir_kernel void @k(i32 addrspace(1)* %out, %opencl.image2d_ro_t addrspace(1)* %image) {
  %bytes = bitcast %opencl.image2d_ro_t addrspace(1)* %image to i8 addrspace(1)*
  %erased = addrspacecast i8 addrspace(1)* %bytes to i8 addrspace(4)*
  %width = call spir_func i32 @width(i8 addrspace(4)* %erased)
  store i32 %width, i32 addrspace(1)* %out
  ret void
}

declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)*)
