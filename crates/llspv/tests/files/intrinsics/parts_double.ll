; Taking floats apart and scaling them, with zeros, subnormals and infinities.
; Each work item takes its operands from the buffers and writes one row of results.
; no-vulkan: lavapipe flushes subnormals to zero
; global: 7
; arg: buffer i64 0 0x8000000000000000 0xc008000000000000 0x4006000000000000 0xfff0000000000000 0x7ff8000000000000 5
; expect: 0 0 0 0 0 0 0 0 0 0 0 0 0x40000000
; expect: 0 0x80000000 0 0x80000000 0 0x80000000 0 0 0x80000000 0 0x80000000 0 0xc0000000
; expect: 0 0x80000000 0 0xc0080000 0 0xbfe80000 2 0 0xc0580000 0 0xc0080000 0 0xc0000000
; expect: 0 0x3fe80000 0 0x40000000 0 0x3fe60000 2 0 0x40560000 0 0x40060000 0 0x40000000
; expect: 0 0x80000000 0 0xfff00000 0 0xfff00000 0 0 0xfff00000 0 0xfff00000 0 0xc0000000
; expect: f64 nan i32 f64 nan i32 f64 nan i32 0 f64 nan i32 f64 nan i32 0 0x40000000
; expect: 5 0 0 0 0 0x3fe40000 -1071 160 0 5 0 0 0x40000000
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare { double, double } @llvm.modf.f64(double)
declare { double, i32 } @llvm.frexp.f64.i32(double)
declare double @llvm.ldexp.f64.i32(double, i32)
declare double @llvm.canonicalize.f64(double)
declare double @llvm.copysign.f64(double, double)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr [2 x i32], ptr addrspace(1) %xs, i64 %id
  %x = load double, ptr addrspace(1) %x.at, align 4
  %row = getelementptr [13 x i32], ptr addrspace(1) %out, i64 %id
  %modf = call { double, double } @llvm.modf.f64(double %x)
  %modf.f0 = extractvalue { double, double } %modf, 0
  %out0 = getelementptr i32, ptr addrspace(1) %row, i64 0
  store double %modf.f0, ptr addrspace(1) %out0, align 4
  %modf.f1 = extractvalue { double, double } %modf, 1
  %out2 = getelementptr i32, ptr addrspace(1) %row, i64 2
  store double %modf.f1, ptr addrspace(1) %out2, align 4
  %frexp = call { double, i32 } @llvm.frexp.f64.i32(double %x)
  %frexp.f0 = extractvalue { double, i32 } %frexp, 0
  %out4 = getelementptr i32, ptr addrspace(1) %row, i64 4
  store double %frexp.f0, ptr addrspace(1) %out4, align 4
  %frexp.f1 = extractvalue { double, i32 } %frexp, 1
  %out6 = getelementptr i32, ptr addrspace(1) %row, i64 6
  store i32 %frexp.f1, ptr addrspace(1) %out6, align 4
  %ldexp = call double @llvm.ldexp.f64.i32(double %x, i32 5)
  %out7 = getelementptr i32, ptr addrspace(1) %row, i64 7
  store double %ldexp, ptr addrspace(1) %out7, align 4
  %canonicalize = call double @llvm.canonicalize.f64(double %x)
  %out9 = getelementptr i32, ptr addrspace(1) %row, i64 9
  store double %canonicalize, ptr addrspace(1) %out9, align 4
  %copysign = call double @llvm.copysign.f64(double 2.0, double %x)
  %out11 = getelementptr i32, ptr addrspace(1) %row, i64 11
  store double %copysign, ptr addrspace(1) %out11, align 4
  ret void
}
