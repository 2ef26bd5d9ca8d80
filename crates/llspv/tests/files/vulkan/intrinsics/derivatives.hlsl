// llvm: 23
// clang: -T cs_6_6
// check: DerivativeGroupLinearKHR
// expect: f32 1 2 1 4  1 2 1 8  1 2 5 4  1 2 5 8
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float x = i;
  Out[i] = float4(ddx_coarse(x), ddy_coarse(x), ddx_fine(x * x), ddy_fine(x * x));
}
