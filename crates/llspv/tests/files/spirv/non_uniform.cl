// clang: -cl-std=CL2.0
// build: -cl-std=CL2.0
// check: OpCapability GroupNonUniformClustered
// global: 4
// local: 4
// expect: 1 0 3 2  0 1 3 6  1 1 5 5  10 10 10 10  1 0 0 0
#define SPIRV __attribute__((overloadable, convergent))
enum { Subgroup = 3, InclusiveScan = 1, ClusteredReduce = 3 };
SPIRV uint __spirv_BuiltInSubgroupLocalInvocationId(void);
SPIRV uint __spirv_GroupNonUniformShuffleXor(int, uint, uint);
SPIRV uint __spirv_GroupNonUniformIAdd(int, int, uint);
SPIRV uint __spirv_GroupNonUniformIAdd(int, int, uint, uint);
SPIRV uint4 __spirv_GroupNonUniformBallot(int, bool);
SPIRV bool __spirv_GroupNonUniformElect(int);

kernel void k(global uint *out) {
  uint id = __spirv_BuiltInSubgroupLocalInvocationId();
  out[id] = __spirv_GroupNonUniformShuffleXor(Subgroup, id, 1);
  out[4 + id] = __spirv_GroupNonUniformIAdd(Subgroup, InclusiveScan, id);
  out[8 + id] = __spirv_GroupNonUniformIAdd(Subgroup, ClusteredReduce, id, 2);
  out[12 + id] = __spirv_GroupNonUniformBallot(Subgroup, id & 1).x & 15;
  out[16 + id] = __spirv_GroupNonUniformElect(Subgroup);
}
