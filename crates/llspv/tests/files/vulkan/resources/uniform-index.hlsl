// check: OpCapability StorageBufferArrayDynamicIndexing
// check-not: NonUniform
// groups: 2
// arg: buffer 10
// arg: + buffer 20
// expect: 10 20
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In[2] : register(t1);

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) { Out[group.x] = In[group.x][0]; }
