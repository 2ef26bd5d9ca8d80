// An array of buffers, each as long as its values.
// arg: buffer exact 1
// arg: + buffer exact 2 0
// arg: + buffer exact 3 0 0
// groups: 3
// expect: 1 1 2 2 3 3
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In[3] : register(u1);

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
  uint length, stride;
  In[group.x].GetDimensions(length, stride);
  Out[2 * group.x] = In[group.x][0];
  Out[2 * group.x + 1] = length;
}
