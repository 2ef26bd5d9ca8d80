; The number of work items does not fit in 32 bits.
; error: `!reqd_work_group_size` is malformed
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() !reqd_work_group_size !0 {
  ret void
}

!0 = !{i32 65536, i32 65536, i32 1}
