; error: cannot compute `llvm.experimental.constrained.fadd.f32` in the mode "round.upward"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

define spir_func float @f(float %x) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %sum
}
