%pair = type { <32 x i32>, <32 x i32> }
declare spir_func void @__spirv_IAddCarry(ptr sret(%pair), <32 x i32>, <32 x i32>)

define spir_func void @f(ptr %sum, <32 x i64> %at, i32 %bits, <32 x float> %x) "VCFunction" {
  %mask = bitcast i32 %bits to <32 x i1>
  %p = inttoptr <32 x i64> %at to <32 x ptr addrspace(1)>
  %y = call <32 x float> @llvm.masked.gather(<32 x ptr addrspace(1)> align 8 %p, <32 x i1> %mask, <32 x float> %x)
  %z = call <32 x float> @llvm.fma(<32 x float> %x, <32 x float> %y, <32 x float> %y)
  call void @llvm.masked.scatter(<32 x float> %z, <32 x ptr addrspace(1)> align 4 %p, <32 x i1> %mask)
  %n = bitcast <32 x float> %z to <32 x i32>
  call spir_func void @__spirv_IAddCarry(ptr sret(%pair) %sum, <32 x i32> %n, <32 x i32> %n)
  ret void
}
