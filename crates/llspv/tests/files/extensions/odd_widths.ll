; Values keep their widths, under the extension's older name. A store still writes three bytes.
; flags: --spirv-ext=+all,+SPV_INTEL_arbitrary_precision_integers
; check: OpExtension "SPV_INTEL_arbitrary_precision_integers"
; check: OpTypeInt 24 0
; init: 0x55fffff0
; expect: 0x55fffffb -2
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i24, ptr addrspace(1) %out
  %third = sdiv i24 %x, 3
  store i24 %third, ptr addrspace(1) %out
  %low = trunc i24 %third to i2
  %twice = add i2 %low, %low
  %wide = sext i2 %twice to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %wide, ptr addrspace(1) %second
  ret void
}
