// A struct has offsets and a stride in a buffer and none in a variable, and is copied between them.
// check: OpDecorate [..] ArrayStride 20
// check: OpMemberDecorate [..] 0 NonWritable
// check-not: Int8
// check-not: Int64
// check-not: Aliased
// arg: buffer 1 2 3 4 5  6 7 8 9 10
// expect: 6 7 108 9 10  1 102 3 4 5
struct Item { uint key; uint slots[3]; uint last; };
RWStructuredBuffer<Item> Out : register(u0);
StructuredBuffer<Item> In : register(t1);

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Item item = In[id.x];
  item.slots[id.x & 1] += 100;
  Out[1 - id.x] = item;
}
