; Taking floats apart and scaling them, with zeros, subnormals and infinities.
; Each work item takes its operands from the buffers and writes one row of results.
; no-vulkan: lavapipe flushes subnormals to zero
; global: 7
; arg: buffer 0 0x80000000 0xc0400000 0x40300000 0xff800000 0x7fc00000 5
; expect: 0 0 0 0 0 0 0x40000000
; expect: 0x80000000 0x80000000 0x80000000 0 0x80000000 0x80000000 0xc0000000
; expect: 0x80000000 0xc0400000 0xbf400000 2 0xc2c00000 0xc0400000 0xc0000000
; expect: 0x3f400000 0x40000000 0x3f300000 2 0x42b00000 0x40300000 0x40000000
; expect: 0x80000000 0xff800000 0xff800000 0 0xff800000 0xff800000 0xc0000000
; expect: nan nan nan 0 nan nan 0x40000000
; expect: 5 0 0x3f200000 -146 160 5 0x40000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare { float, float } @llvm.modf.f32(float)
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare float @llvm.ldexp.f32.i32(float, i32)
declare float @llvm.canonicalize.f32(float)
declare float @llvm.copysign.f32(float, float)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [1 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [7 x i32], ptr addrspace(1) %out, i64 %id
  %modf = call { float, float } @llvm.modf.f32(float %x)
  %modf.f0 = extractvalue { float, float } %modf, 0
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store float %modf.f0, ptr addrspace(1) %out0, align 4
  %modf.f1 = extractvalue { float, float } %modf, 1
  %out1 = getelementptr i32, ptr addrspace(1) %row, i64 1
  store float %modf.f1, ptr addrspace(1) %out1, align 4
  %frexp = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %frexp.f0 = extractvalue { float, i32 } %frexp, 0
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store float %frexp.f0, ptr addrspace(1) %out2, align 4
  %frexp.f1 = extractvalue { float, i32 } %frexp, 1
  %out3 = getelementptr i32, ptr addrspace(1) %row, i64 3
  store i32 %frexp.f1, ptr addrspace(1) %out3, align 4
  %ldexp = call float @llvm.ldexp.f32.i32(float %x, i32 5)
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store float %ldexp, ptr addrspace(1) %out4, align 4
  %canonicalize = call float @llvm.canonicalize.f32(float %x)
  %out5 = getelementptr i32, ptr addrspace(1) %row, i64 5
  store float %canonicalize, ptr addrspace(1) %out5, align 4
  %copysign = call float @llvm.copysign.f32(float 2.0, float %x)
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store float %copysign, ptr addrspace(1) %out6, align 4
  ret void
}
