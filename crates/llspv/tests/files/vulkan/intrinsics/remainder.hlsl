// Vulkan leaves OpSRem undefined for negative operands.
// check-not: OpSRem
// arg: buffer -7 3  7 -3  -7 -3
// expect: -1 1 -1
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int2> In : register(t1);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = In[i].x % In[i].y; }
