; What DPC++ asks for in metadata is written if it may be, and otherwise gets a warning.
; warning: `max_linear_work_group_size` is left out
; case: written
; flags: --spirv-ext=+all
; warning: `intel_reqd_sub_group_size` is left out: it needs `--spirv-ext=+SPV_INTEL_subgroup_requirements`
; check: OpExecutionMode %large MaxWorkgroupSizeINTEL 64 1 1
; check: OpExecutionMode %large NoGlobalOffsetINTEL
; check: OpExecutionMode %counted MaximumRegistersINTEL 192
; check: OpExecutionMode %automatic NamedMaximumRegistersINTEL AutoINTEL
; check: OpDecorate %large UserSemantic "num-thread-per-eu 4"
; check: OpDecorate %second BufferLocationALTERA 3
; check: OpLoopMerge [..] DependencyLength|InitiationIntervalALTERA 8 2
; check-count: 1 UserSemantic
; check-count: 1 BufferLocationALTERA 3
; check-not: OpExecutionMode %automatic SubgroupSize
; case: refused
; flags: --spirv-max-version=1.3
; warning: `RegisterAllocMode` is left out: it needs a shader, a later version or an extension
; warning: `kernel_arg_buffer_location` is left out: it needs `--spirv-ext=+SPV_INTEL_fpga_buffer_location`
; warning: `llvm.loop.ii.count` is left out
; warning: `max_work_group_size` is left out: it needs `--spirv-ext=+SPV_INTEL_kernel_attributes`
; warning: `RegisterAllocMode` is left out: it needs `--spirv-ext=+SPV_INTEL_maximum_registers`
; check: OpLoopMerge [..] DependencyLength 8
; check-not: INTEL
; expect: 3
target triple = "spir64"

define spir_kernel void @large(ptr addrspace(1) %first, ptr addrspace(1) %second) !RegisterAllocMode !{i32 2} !max_work_group_size !{i32 64} !no_global_work_offset !{} !max_linear_work_group_size !{i64 64} !kernel_arg_buffer_location !{i32 -1, i32 3} {
  ret void
}

define spir_kernel void @counted() !RegisterAllocMode !{i32 192} {
  ret void
}

define spir_kernel void @automatic() !RegisterAllocMode !{!"AutoINTEL"} !intel_reqd_sub_group_size !{i32 -1} {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) !RegisterAllocMode !{i32 3} !intel_reqd_sub_group_size !{!"automatic"} {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(1) %out
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.ii.count", i32 2}, !{!"llvm.loop.ivdep.safelen", i32 8}}
