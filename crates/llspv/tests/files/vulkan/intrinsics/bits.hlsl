// Vulkan counts the bits only of 32-bit integers.
// llvm: 23
// clang: -enable-16bit-types
// arg: buffer i64 0x0000010000000100 0 0xFFFFFFFF00000000
// expect: 40 8 2 -1 -1 31 32  8 1 -1 0x80 0x00800000 0x00800000
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint64_t> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  uint i = 0;
  Out[i++] = firstbithigh(In[0]);
  Out[i++] = firstbitlow(In[0]);
  Out[i++] = countbits(In[0]);
  Out[i++] = firstbithigh(In[1]);
  Out[i++] = firstbitlow(In[1]);
  Out[i++] = firstbithigh((int64_t)In[2]);
  Out[i++] = firstbitlow(In[2]);
  uint16_t small = (uint16_t)In[0];
  Out[i++] = firstbithigh(small);
  Out[i++] = countbits(small);
  Out[i++] = firstbithigh((int16_t)(In[1] - 1));
  Out[i++] = reversebits(small);
  Out[i++] = (uint)reversebits(In[0]);
  Out[i++] = (uint)(reversebits(In[0]) >> 32);
}
