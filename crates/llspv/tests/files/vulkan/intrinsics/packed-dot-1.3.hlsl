// The sum to add to comes first in the IR.
// flags: --target-env vulkan1.3
// check: OpSDot
// arg: buffer 0xFF020304 0x05060708
// expect: 1060 2340
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = dot4add_i8packed(In[0], In[1], 1000);
  Out[1] = dot4add_u8packed(In[0], In[1], 1000);
}
