// clang: -enable-16bit-types
// check: OpCapability StorageBuffer16BitAccess
// arg: buffer f16 1.5 2.0 i16 -3 4
// expect: f16 3.0 4.0 i16 -6 8
struct Small { half2 floats; int16_t2 integers; };
RWStructuredBuffer<Small> Out : register(u0);
StructuredBuffer<Small> In : register(t1);

[numthreads(1, 1, 1)]
void main() {
  Out[0].floats = In[0].floats + In[0].floats;
  Out[0].integers = In[0].integers + In[0].integers;
}
