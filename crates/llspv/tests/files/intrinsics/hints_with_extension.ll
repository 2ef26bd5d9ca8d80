; flags: --spirv-ext=+SPV_KHR_expect_assume
; check: OpExpectKHR
; check: OpAssumeTrueKHR
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare i1 @llvm.expect.i1(i1, i1)
declare void @llvm.assume(i1)

define spir_func i1 @f(i1 %x) {
  %expected = call i1 @llvm.expect.i1(i1 %x, i1 true)
  call void @llvm.assume(i1 %expected)
  ret i1 %expected
}
