// check: OpCapability RuntimeDescriptorArray
// check: OpCapability StorageBufferArrayNonUniformIndexing
// check: NonUniform
// arg: buffer 10
// arg: + buffer 20
// arg: + buffer 30
// expect: 30 20 10
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In[] : register(t1);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = In[NonUniformResourceIndex(2 - i)][0]; }
