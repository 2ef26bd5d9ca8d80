// Clang 22 gives group-shared variables the initializer zero. The stores for Vulkan 1.2 follow their
// types, so the variables do not become arrays of words.
// llvm: 22
// clang: -fspv-target-env=vulkan1.2
// flags: --target-env vulkan1.2
// check-not: OpVariable [..] Workgroup %
// check-not: OpBitcast
// groups: 2
// expect: f32 1 2 3 4 1 2 3 4
groupshared float total;
groupshared float4 cells[50][2];
RWStructuredBuffer<float> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
  cells[(index & 3) * 16][1].z += (float)(index + 1) + total;
  Out[id.x] = cells[(index & 3) * 16][1].z;
}
