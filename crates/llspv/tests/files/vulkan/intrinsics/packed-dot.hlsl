// The sum to add to comes first in the IR.
// arg: buffer 0xFF020304 0x05060708
// expect: 1060 2340
// case: vulkan1.2
// Vulkan 1.2 has no instruction for it.
// flags: --target-env vulkan1.2
// check-not: OpSDot
// case: vulkan1.3
// flags: --target-env vulkan1.3
// check: OpSDot
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = dot4add_i8packed(In[0], In[1], 1000);
  Out[1] = dot4add_u8packed(In[0], In[1], 1000);
}
