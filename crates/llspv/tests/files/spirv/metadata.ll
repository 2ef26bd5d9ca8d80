; What is stated replaces what is derived, so nothing is said twice.
; vulkan-warning: the execution mode LocalSize is left out of a kernel for Vulkan
; check: OpCapability Int16
; check: OpExecutionMode %k LocalSize 1 1 1
; check: OpSourceExtension "cl_khr_fp16"
; check-count: 1 LocalSize
; check-count: 1 OpDecorate %g Alignment
; check-count: 1 OpDecorate %g Alignment 64
; check-count: 1 OpDecorate %g LinkageAttributes
; check-count: 1 OpDecorate %g LinkageAttributes "renamed" Export
; check-count: 1 OpDecorate %out FuncParamAttr NoAlias
; check-count: 1 OpDecorate %out FuncParamAttr NoCapture
; arg: 2.25
; local: 1
; expect: 3
target triple = "spir64"

@g = addrspace(1) global i32 0, align 4, !spirv.Decorations !{!{i32 44, i32 64}, !{i32 41, !"renamed", i32 0}}

define spir_kernel void @k(ptr addrspace(1) noalias nocapture %out, float %x) !reqd_work_group_size !0 !spirv.ParameterDecorations !1 {
  %up = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  store i32 %up, ptr addrspace(1) %out
  ret void
}

!spirv.ExecutionMode = !{!2, !2, !3}
!spirv.MemoryModel = !{!4}
!spirv.Capability = !{!5}
!spirv.SourceExtension = !{!6}
!0 = !{i32 1, i32 1, i32 1}
!1 = !{!{!{i32 38, i32 4}}, !{}}
!2 = !{ptr @k, i32 17, i32 1, i32 1, i32 1}
!3 = !{null, i32 31}
!4 = !{i32 2, i32 2}
!5 = !{i32 22}
!6 = !{!"cl_khr_fp16"}
