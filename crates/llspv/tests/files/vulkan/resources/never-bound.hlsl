// Only code that runs needs its resources, so this is no error.
// warning: this `target("spirv.VulkanBuffer", [0 x i32], 12, 1)` is never bound to a resource
// warning: this `target("spirv.VulkanBuffer", [0 x float], 12, 1)` is never bound to a resource
// expect: 7
RWStructuredBuffer<uint> Out : register(u0);
static RWStructuredBuffer<float> Forgotten;

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
  RWStructuredBuffer<uint> local;
  Out[0] = 7;
  if (index > 0) {
    local[0] = 1;
    Forgotten[0] = 2;
  }
}
