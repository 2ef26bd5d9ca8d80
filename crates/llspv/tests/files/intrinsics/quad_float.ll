; error: cannot compute `llvm.minimum` on `fp128`
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

declare fp128 @llvm.minimum.f128(fp128, fp128)

define spir_func fp128 @f(fp128 %x) {
  %least = call fp128 @llvm.minimum.f128(fp128 %x, fp128 %x)
  ret fp128 %least
}
