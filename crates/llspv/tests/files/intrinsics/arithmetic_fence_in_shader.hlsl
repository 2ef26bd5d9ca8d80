// HLSL allows every rearrangement of arithmetic, except across a fence: 1e8 + 1 is 1e8 in `float`.
// arg: buffer 1e8 1.0
// expect: 0.0
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<float> In : register(u1);

float fence(float) __asm__("llvm.arithmetic.fence.f32");

[numthreads(1, 1, 1)]
void main() {
  float large = In[0];
  Out[0] = fence(large + In[1]) - large;
}
