; With no metadata, an argument is known to be an image only by where its copy in a struct goes.
; arg: image2d 3x2 r i32
; arg: image1d 5 r i32
; expect: 2 5
target triple = "spir64"

%closure = type { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1) }

define internal spir_func void @run(ptr addrspace(4) %this) {
  %out = load ptr addrspace(1), ptr addrspace(4) %this
  %plane.at = getelementptr %closure, ptr addrspace(4) %this, i32 0, i32 1
  %plane = load ptr addrspace(1), ptr addrspace(4) %plane.at
  %line.at = getelementptr i8, ptr addrspace(4) %this, i64 16
  %line = load ptr addrspace(1), ptr addrspace(4) %line.at
  %height = call spir_func i32 @_Z16get_image_height14ocl_image2d_ro(ptr addrspace(1) %plane)
  %width = call spir_func i32 @_Z15get_image_width14ocl_image1d_wo(ptr addrspace(1) %line)
  store i32 %height, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %width, ptr addrspace(1) %second
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %plane, ptr addrspace(1) %line) {
  %closure = alloca %closure
  %copy = alloca %closure
  store ptr addrspace(1) %out, ptr %closure
  %plane.at = getelementptr %closure, ptr %closure, i32 0, i32 1
  store ptr addrspace(1) %plane, ptr %plane.at
  %line.at = getelementptr %closure, ptr %closure, i32 0, i32 2
  store ptr addrspace(1) %line, ptr %line.at
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %closure, i64 24, i1 false)
  %this = addrspacecast ptr %copy to ptr addrspace(4)
  call spir_func void @run(ptr addrspace(4) %this)
  ret void
}

declare spir_func i32 @_Z16get_image_height14ocl_image2d_ro(ptr addrspace(1))
declare spir_func i32 @_Z15get_image_width14ocl_image1d_wo(ptr addrspace(1))
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
