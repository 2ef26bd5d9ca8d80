; case: with
; Intel's runtime for CPUs does not have the extension.
; flags: --spirv-ext=+SPV_KHR_bfloat16
; check: OpTypeFloat 16 BFloat16KHR
; check: OpFConvert
; case: without
; check-not: OpExtension
; Ties go to even. A double or an integer just above a tie is not rounded twice.
; arg: buffer u16 0x3f80 0x3b80 0x4040
; arg: f64 0x3ff0100000000001
; arg: 0x1010001
; expect: u16 0x3f80 0x4110 0xc040 0x3f81 0x4b81 0x3fde 1 3 0x4040 0x4000 0x4080 0 0x4000 0x40c0
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, double %d, i32 %n) {
  %all = load <3 x bfloat>, ptr addrspace(1) %in
  %one = extractelement <3 x bfloat> %all, i32 0
  %tiny = extractelement <3 x bfloat> %all, i32 1
  %three = extractelement <3 x bfloat> %all, i32 2
  %tie = fadd bfloat %one, %tiny
  %nine = fmul bfloat %three, %three
  %negated = fneg bfloat %three
  %from_double = fptrunc double %d to bfloat
  %from_int = sitofp i32 %n to bfloat
  %root = call bfloat @llvm.sqrt.bf16(bfloat %three)
  %is_less = fcmp olt bfloat %negated, %one
  %less = zext i1 %is_less to i16
  %whole = fptosi bfloat %three to i16
  %absolute = call bfloat @llvm.fabs.bf16(bfloat %negated)
  %pair = shufflevector <3 x bfloat> %all, <3 x bfloat> poison, <2 x i32> <i32 0, i32 2>
  %doubled = fmul <2 x bfloat> %pair, <bfloat 2.0, bfloat 2.0>
  %sum = call bfloat @llvm.fmuladd.bf16(bfloat %one, bfloat %three, bfloat %one)
  %at1 = getelementptr i16, ptr addrspace(1) %out, i64 1
  %at2 = getelementptr i16, ptr addrspace(1) %out, i64 2
  %at3 = getelementptr i16, ptr addrspace(1) %out, i64 3
  %at4 = getelementptr i16, ptr addrspace(1) %out, i64 4
  %at5 = getelementptr i16, ptr addrspace(1) %out, i64 5
  %at6 = getelementptr i16, ptr addrspace(1) %out, i64 6
  %at7 = getelementptr i16, ptr addrspace(1) %out, i64 7
  %at8 = getelementptr i16, ptr addrspace(1) %out, i64 8
  %at9 = getelementptr i16, ptr addrspace(1) %out, i64 9
  %at10 = getelementptr i16, ptr addrspace(1) %out, i64 10
  %at12 = getelementptr i16, ptr addrspace(1) %out, i64 12
  store bfloat %tie, ptr addrspace(1) %out
  store bfloat %nine, ptr addrspace(1) %at1
  store bfloat %negated, ptr addrspace(1) %at2
  store bfloat %from_double, ptr addrspace(1) %at3
  store bfloat %from_int, ptr addrspace(1) %at4
  store bfloat %root, ptr addrspace(1) %at5
  store i16 %less, ptr addrspace(1) %at6
  store i16 %whole, ptr addrspace(1) %at7
  store bfloat %absolute, ptr addrspace(1) %at8
  store bfloat %one, ptr addrspace(1) %at9
  atomicrmw fadd ptr addrspace(1) %at9, bfloat %one seq_cst
  store bfloat %sum, ptr addrspace(1) %at10
  store <2 x bfloat> %doubled, ptr addrspace(1) %at12
  ret void
}
